import logging
from io import BytesIO

import pytest
from sqlalchemy import text


def credentials(answer):
    return {name: answer[name] for name in ("conversation_id", "token")}


def read(client, answer, path="", **query):
    url = f"/v1/conversations/{answer['conversation_id']}{path}"
    return client.get(url, query_string=query, headers={"Authorization": f"Bearer {answer['token']}"})


def test_a_visitor_chats_and_reads_the_conversation_back(visitor):
    first = visitor.post("/v1/chat", json={"text": "안녕하세요"}).json
    assert set(first) == {"conversation_id", "token", "state", "intent", "skill", "replies", "text", "route"}
    assert (first["state"], first["intent"], first["skill"]) == ("bot", "echo", None)
    assert first["replies"] == [{"text": "1: 안녕하세요", "data": {}}]
    visitor.post("/v1/chat", json={"text": "a person", **credentials(first)})

    transcript = read(visitor, first).json
    assert transcript["state"] == "waiting"
    assert [message["role"] for message in transcript["messages"]] == ["customer", "bot"] * 2
    assert transcript["messages"][0]["data"] == {"route": first["route"]}
    assert [message["number"] for message in read(visitor, first, after=2).json["messages"]] == [3, 4]


@pytest.mark.parametrize("after", ["x", -1, 10**30])
def test_a_cursor_must_be_a_message_number(visitor, after):
    assert read(visitor, visitor.post("/v1/chat", json={"text": "hi"}).json, after=after).status_code == 422


def test_a_browsers_language_tag_is_the_first_guess(visitor, responder):
    visitor.post("/v1/chat", json={"text": "ok", "language": "en-US"})
    assert responder.heard[0].language == "en"


def test_a_streamed_reply_starts_grows_and_is_done(visitor, events):
    (start, receipt), *deltas, (done, answer) = events(
        visitor.post("/v1/chat", json={"text": "count to 2", "stream": True})
    )
    assert (start, done) == ("start", "done")
    assert receipt == credentials(answer) | {"text": "count to 2"}
    assert deltas == [("delta", {"text": "1 "}), ("delta", {"text": "2 "})]
    assert (answer["skill"], answer["replies"][0]["text"]) == ("count", "1 2 ")


def test_a_failure_before_the_stream_starts_is_a_plain_error(visitor):
    response = visitor.post(
        "/v1/chat", json={"text": "hi", "stream": True, "conversation_id": "a", "token": "b"}
    )
    assert (response.status_code, response.json["error"]["code"]) == (404, "not_found")


def test_a_failure_in_the_stream_is_an_event_and_logs_no_text(visitor, events, caplog):
    caplog.set_level(logging.DEBUG, "app")
    response = visitor.post("/v1/chat", json={"text": "count to 1 and crash my-secret", "stream": True})
    name, data = events(response)[-1]
    assert (name, data["error"]["code"]) == ("error", "internal")
    assert "KeyError" in caplog.text
    assert "my-secret" not in caplog.text


def test_a_dropped_stream_frees_its_slot(service, responder):
    visitor = service(lane={"chat": 1}).visitor
    stream = visitor.post("/v1/chat", json={"text": "count to 1000", "stream": True})
    next(stream.response), next(stream.response)
    refused = visitor.post("/v1/chat", json={"text": "hi"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    stream.close()
    assert not responder.skills["count"].counting
    assert visitor.post("/v1/chat", json={"text": "hi"}).status_code == 200


def test_a_photo_needs_no_text_and_comes_back_by_its_url(visitor, photo_with_location):
    form = {"text": "", "conversation_id": "", "file": (BytesIO(photo_with_location), "현관.jpg")}
    answer = visitor.post("/v1/chat", data=form).json
    attachment = read(visitor, answer).json["messages"][0]["data"]["attachment"]
    assert (attachment["name"], attachment["media_type"]) == ("현관.jpg", "image/jpeg")
    download = visitor.get(attachment["url"], headers={"Authorization": f"Bearer {answer['token']}"})
    assert (download.mimetype, download.data[:2]) == ("image/jpeg", b"\xff\xd8")
    assert read(visitor, answer, "/attachments/2").status_code == 404


def test_a_broken_photo_is_refused_in_the_customers_language(visitor, photo_with_location):
    form = {"language": "ko", "file": (BytesIO(photo_with_location[:-20]), "door")}
    response = visitor.post("/v1/chat", data=form)
    assert response.status_code == 422
    assert "이미지" in response.json["error"]["message"]


@pytest.mark.parametrize("name", ["page.html", "drawing.svg"])
def test_an_attachment_cannot_run_as_a_page(visitor, name):
    answer = visitor.post("/v1/chat", data={"file": (BytesIO(b"<script>alert(1)</script>"), name)}).json
    download = read(visitor, answer, "/attachments/1")
    assert download.mimetype == "application/octet-stream"
    assert download.headers["Content-Disposition"].startswith("attachment")
    assert "sandbox" in download.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({}, 422),
        ({"text": "hi", "token": "t"}, 422),
        ({"text": "hi", "conversation_id": "c"}, 401),
        ({"file": "x"}, 422),
    ],
)
def test_half_a_request_is_refused(visitor, fields, status):
    assert visitor.post("/v1/chat", json=fields).status_code == status


def test_nothing_is_acknowledged_while_the_database_is_down(visitor, database):
    def rename(old, new):
        with database.writing() as session:
            session.execute(text(f"ALTER TABLE {old} RENAME TO {new}"))

    rename("conversations", "away")
    assert visitor.post("/v1/chat", json={"text": "hi"}).status_code == 503
    assert (visitor.get("/healthz").status_code, visitor.get("/readyz").status_code) == (200, 503)
    rename("away", "conversations")
    assert visitor.post("/v1/chat", json={"text": "hi"}).status_code == 200
