from io import BytesIO

import pytest

from sangdam.errors import InvalidInput, ModelUnavailable


def test_one_text_gets_one_result_and_many_get_theirs_in_order(owner):
    assert owner.post("/v1/intent", json={"text": "refund"}).json["intent"] == "refund"
    results = owner.post("/v1/triage", json={"texts": ["a person", "hello"]}).json["results"]
    assert [result["action"] for result in results] == ["handoff", "answer"]
    assert owner.post("/v1/intent", json={"texts": []}).json == {"results": []}


def test_a_skills_batch_shares_its_other_fields(owner):
    response = owner.post("/v1/shout", json={"texts": ["a", "b"], "mark": "?"})
    assert response.json == {"results": [{"text": "A?"}, {"text": "B?"}]}


def test_a_skill_takes_its_bytes_as_an_upload(owner):
    form = {"image": (BytesIO(b"\0\1\2"), "a.png"), "labels": ["parcel", "영수증"]}
    assert owner.post("/v1/weigh", data=form).json["text"] == "3 bytes, ['parcel', '영수증']"
    assert "image" in owner.post("/v1/weigh", json={}).json["error"]["message"]


def test_a_skill_streams_when_asked(owner, events):
    assert owner.post("/v1/count", json={"to": 2}).json == {"text": "1 2 "}
    assert events(owner.post("/v1/count", json={"to": 2, "stream": True})) == [
        ("delta", {"text": "1 "}),
        ("delta", {"text": "2 "}),
        ("done", {"text": "1 2 "}),
    ]
    assert owner.post("/v1/count", json={"to": 0, "stream": True}).status_code == 422


def test_a_full_lane_refuses_only_its_own_work_until_a_caller_leaves(service, responder):
    owner = service(lane={"count": 1}).owner
    stream = owner.post("/v1/count", json={"to": 1000, "stream": True})
    refused = owner.post("/v1/count", json={"to": 1})
    assert (refused.status_code, refused.json["error"]["code"]) == (429, "busy")
    assert owner.post("/v1/intent", json={"text": "hi"}).status_code == 200
    assert 'sangdam_in_flight{lane="count"} 1.0' in owner.get("/metrics").text
    stream.close()
    assert not responder.skills["count"].counting
    assert owner.post("/v1/count", json={"to": 1}).status_code == 200


def test_a_misspelt_lane_is_an_error(service):
    with pytest.raises(InvalidInput, match="SANGDAM_LANE_CAUNT"):
        service(lane={"caunt": 1})


def test_a_missing_model_disables_only_its_skill(owner, responder):
    def unavailable(request):
        raise ModelUnavailable("Run `sangdam models pull`.")

    responder.skills["shout"].run = unavailable
    response = owner.post("/v1/shout", json={"text": "hi"})
    assert response.status_code == 503
    assert response.json == {"error": {"code": "model_unavailable", "message": "Run `sangdam models pull`."}}
    assert owner.get("/readyz").status_code == 200
