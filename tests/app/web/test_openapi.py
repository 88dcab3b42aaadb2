import json
import re


def test_the_document_has_every_endpoint_with_its_access_rule(visitor):
    paths = visitor.get("/openapi.json").json["paths"]
    assert {path for path in paths if re.match("/v1/(?!desk/)", path)} == {
        *(f"/v1/{name}" for name in ("chat", "intent", "triage", "shout", "weigh", "count")),
        "/v1/conversations/{conversation_id}",
        "/v1/conversations/{conversation_id}/attachments/{number}",
    }
    assert paths["/v1/chat"]["post"]["security"] == []
    assert paths["/v1/shout"]["post"]["security"] == [{"key": []}]


def test_a_skills_entry_follows_from_its_request(visitor):
    paths = visitor.get("/openapi.json").json["paths"]
    shout, weigh, count = (paths[f"/v1/{name}"]["post"] for name in ("shout", "weigh", "count"))
    forms = shout["requestBody"]["content"]["application/json"]["schema"]["oneOf"]
    assert [set(form["properties"]) for form in forms] == [{"text", "mark"}, {"texts", "mark"}]
    assert list(weigh["requestBody"]["content"]) == ["multipart/form-data"]
    assert "text/event-stream" in count["responses"]["200"]["content"]


def test_every_reference_leads_to_a_schema(visitor):
    document = visitor.get("/openapi.json").json
    referred = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(document)))
    assert {"Done", "Route", "Error"} <= referred <= set(document["components"]["schemas"])


def test_swagger_ui_loads_from_this_server_alone(visitor):
    with visitor.get("/docs") as page:
        assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(assets) == 4
    for asset in assets:
        with visitor.get(f"/{asset}") as response:
            assert response.status_code == 200


def test_metrics_count_routes_and_never_what_callers_wrote(owner):
    answer = owner.post("/v1/chat", json={"text": "a person for my-secret"}).json
    owner.get(f"/v1/conversations/{answer['conversation_id']}")
    owner.get("/my-secret")
    metrics = owner.get("/metrics").text
    assert 'sangdam_request_seconds_count{route="/v1/chat",status="200"} 1.0' in metrics
    assert 'sangdam_turns_total{action="handoff",reason="requested"} 1.0' in metrics
    assert "my-secret" not in metrics
    assert answer["conversation_id"] not in metrics
