"""Every route of the desk, whichever blueprint it is in."""

import pytest

from app.web.access import access_rules

BEFORE_SIGNING_IN = {("GET", "/desk/sign-in"), ("POST", "/v1/desk/session")}


@pytest.fixture
def chat(desk):
    return desk.visitor.post("/v1/chat", json={"text": "a person"}).json


@pytest.fixture
def routes(desk, chat):
    """Each one's method, path and rule."""
    access, found = access_rules(desk.app), []
    for rule in desk.app.url_map.iter_rules():
        values = dict.fromkeys(rule.arguments, 1) | {"conversation_id": chat["conversation_id"]}
        path = rule.build(values, append_unknown=False)[1]
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            if path.startswith(("/desk", "/v1/desk")) and (method, path) not in BEFORE_SIGNING_IN:
                found.append((method, path, access[rule.endpoint]))
    assert len(found) >= 14
    return found


@pytest.mark.parametrize("with_token", [False, True])
def test_a_stranger_or_a_customer_gets_nowhere(desk, chat, routes, with_token):
    headers = {"Authorization": f"Bearer {chat['token']}"} if with_token else {}
    if with_token:
        desk.visitor.set_cookie("sangdam_session", chat["token"])
    for method, path, _ in routes:
        response = desk.visitor.open(path, method=method, headers=headers, json={"text": "hi"})
        expected = (401, None) if path.startswith("/v1/") else (302, "/desk/sign-in")
        assert (response.status_code, response.location) == expected, path


def test_an_agent_may_do_all_but_teach_and_erase(desk, routes):
    for method, path, access in routes:
        if not path.endswith("/session"):
            status = desk.agent.open(path, method=method, json={}).status_code
            for_admins = method == "DELETE" or "/learning" in path or access == "admin"
            refusal = 403 if path.startswith("/v1/") else 302
            assert status == refusal if for_admins else status not in (401, 403, 500), path
    assert desk.admin.post("/v1/intent", json={"text": "hi"}).status_code == 401


def test_no_change_is_made_without_the_csrf_token(desk, routes):
    del desk.admin.environ_base["HTTP_X_CSRF_TOKEN"]
    for method, path, _ in routes:
        if method != "GET":
            assert desk.admin.open(path, method=method, json={"text": "hi"}).status_code == 403, path


def test_the_api_document_has_every_one(desk):
    paths = desk.visitor.get("/openapi.json").json["paths"]
    rules = {rule.rule for rule in desk.app.url_map.iter_rules() if rule.rule.startswith("/v1/desk")}
    assert len(rules) == sum(path.startswith("/v1/desk") for path in paths)
    assert paths["/v1/desk/conversations"]["get"]["security"] == [{"key": []}, {"session": ["agent"]}]
