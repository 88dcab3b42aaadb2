import json
from io import BytesIO

import pytest


def nested(depth):
    return b'{"text": "hi", "more": %s%s}' % (b"[" * (depth - 1), b"]" * (depth - 1))


BAD_BODIES = {
    "empty": (b"", 400),
    "cut short": (b'{"text": "hi', 400),
    "not an object": (b'["hi"]', 400),
    "not UTF-8": ('{"text": "환불"}'.encode("cp949"), 400),
    "NUL": (rb'{"text": "a\u0000b"}', 400),
    "NUL in a batch": (rb'{"texts": ["a\u0000b"]}', 400),
    "lone surrogate": (rb'{"text": "\ud83d"}', 400),
    "NaN": (b'{"text": "hi", "more": NaN}', 400),
    "too deep": (nested(65), 400),
    "far too deep": (nested(100_000), 400),
    "too large": (b" " * (2 * 1024 * 1024 + 1), 413),
    "too long": (json.dumps({"text": "a" * 150_001}).encode(), 413),
    "no text": (b"{}", 422),
    "a number": (b'{"text": 1}', 422),
}


@pytest.mark.parametrize("path", ["/v1/intent", "/v1/chat"])
@pytest.mark.parametrize("fault", BAD_BODIES)
def test_a_bad_body_gets_a_clear_error(owner, path, fault):
    body, status = BAD_BODIES[fault]
    response = owner.post(path, data=body, content_type="application/json")
    assert response.status_code == status
    assert set(response.json["error"]) == {"code", "message"}


@pytest.mark.parametrize(
    "body",
    [
        nested(64),
        b'\xef\xbb\xbf{"text": "saved by Notepad"}',
        rb'{"text": "C:\\u0000 and \ud83d\ude21"}',
        json.dumps({"text": "[{" * 100}).encode(),
        json.dumps({"text": "가" * 150_000}).encode(),
    ],
    ids=["deep", "BOM", "escapes", "brackets in text", "long"],
)
def test_a_body_within_the_limits_is_read_whatever_curl_calls_it(owner, body):
    response = owner.post("/v1/intent", data=body, content_type="application/x-www-form-urlencoded")
    assert response.json["intent"] == json.loads(body)["text"]


@pytest.mark.parametrize(
    "fields",
    [{"texts": ["a"] * 257}, {"texts": "abc"}, {"texts": ["a", None]}, {"text": "a", "texts": ["b"]}],
)
def test_a_bad_batch_is_refused(owner, fields):
    assert owner.post("/v1/intent", json=fields).status_code == 422


def test_a_form_has_the_same_limits(service):
    visitor = service(max_upload_bytes=100).visitor

    def status(**form):
        return visitor.post("/v1/chat", data=form, content_type="multipart/form-data").status_code

    assert status(text="😡" * 150_000, file=(BytesIO(b"a" * 100), "a.txt")) == 200
    assert status(file=(BytesIO(b"a" * 101), "a.txt")) == 413
    assert status(text="hi", message_id="a\0") == 400
    assert status(file=[(BytesIO(b"a"), "a.txt"), (BytesIO(b"b"), "b.txt")]) == 422


def test_a_wrong_path_or_method_has_the_error_shape(visitor):
    assert visitor.get("/v1/nothing").json["error"]["code"] == "not_found"
    wrong_method = visitor.get("/v1/chat")
    assert wrong_method.json["error"]["code"] == "method_not_allowed"
    assert "POST" in wrong_method.allow
