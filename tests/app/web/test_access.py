from io import BytesIO

import pytest

from app.web.access import access_rules

OPEN_TO_ALL = {
    "/",
    "/widget",
    "/widget.js",
    "/static/<path:filename>",
    "/healthz",
    "/readyz",
    "/openapi.json",
    "/docs",
    "/docs/<path:name>",
}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_nothing_but_chat_and_the_public_pages_opens_to_a_stranger(service):
    running = service()
    victim = running.visitor.post("/v1/chat", data={"file": (BytesIO(b"paid"), "receipt.txt")}).json
    stranger = running.visitor.post("/v1/chat", json={"text": "hi"}).json
    closed = [
        rule for rule in running.app.url_map.iter_rules() if rule.rule not in {*OPEN_TO_ALL, "/v1/chat"}
    ]
    closed = [rule for rule in closed if "/desk" not in rule.rule]  # those are in test_desk_access.py
    assert len(closed) == 8
    for rule in closed:
        path = rule.build({"conversation_id": victim["conversation_id"], "number": 1}, append_unknown=False)[
            1
        ]
        method = "POST" if "POST" in rule.methods else "GET"
        assert running.visitor.open(path, method=method).status_code == 401
        for token in (stranger["token"], "clé"):
            assert running.visitor.open(path, method=method, headers=bearer(token)).status_code in (401, 404)
        assert running.owner.open(path, method=method, json={}).status_code in (200, 422)


def test_a_wrong_token_cannot_tell_whether_a_conversation_exists(visitor):
    real = visitor.post("/v1/chat", json={"text": "hi"}).json["conversation_id"]
    one, other = (
        visitor.get(f"/v1/conversations/{name}", headers=bearer("guess")) for name in (real, "0" * 32)
    )
    assert (one.status_code, one.json) == (other.status_code, other.json)


def test_a_route_must_declare_its_access_rule(service):
    app = service().app
    app.get("/forgotten")(lambda: "")
    with pytest.raises(TypeError, match="no access rule"):
        access_rules(app)


def test_a_visitor_has_a_rate_limit_and_the_key_has_none(service):
    running = service(visitor_requests_per_minute=2)

    def chat(client, **options):
        return client.post("/v1/chat", json={"text": "hi"}, **options)

    assert [chat(running.visitor).status_code for _ in range(2)] == [200, 200]
    refused = chat(running.visitor, headers={"X-Forwarded-For": "192.0.2.1"})
    assert (refused.status_code, refused.json["error"]["code"]) == (429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert chat(running.visitor, environ_base={"REMOTE_ADDR": "192.0.2.2"}).status_code == 200
    assert chat(running.owner).status_code == 200
    assert running.visitor.get("/healthz").status_code == 200


def test_customers_who_poll_from_one_address_do_not_use_up_each_others_allowance(service):
    visitor = service(visitor_requests_per_minute=2).visitor
    chats = [visitor.post("/v1/chat", json={"text": "hi"}).json for _ in range(2)]

    def poll(chat, token):
        headers = {"Authorization": f"Bearer {token}"}
        return visitor.get(f"/v1/conversations/{chat['conversation_id']}", headers=headers).status_code

    assert [poll(chat, chat["token"]) for chat in chats * 3] == [200] * 4 + [429] * 2
    assert poll(chats[0], "a guess") == 429


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_pages_run_only_our_own_scripts(visitor, path):
    with visitor.get(path) as page:
        assert page.status_code == 200
        assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert "unsafe" not in page.headers["Content-Security-Policy"]
        assert page.headers["X-Content-Type-Options"] == "nosniff"
