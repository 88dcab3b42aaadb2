from functools import partial
from io import BytesIO
from threading import Event
from zipfile import ZipFile

import pytest

from app.learning.background import retrain_in_child
from app.learning.comparison import tally
from app.learning.shapes import Tally
from app.settings import Settings
from app.storage.training_runs import TrainingRuns

GIFT = "gift wrapping ribbon"


def exported(shop, number, name):
    with ZipFile(BytesIO(shop.get(f"/versions/{number}/export").data)) as archive:
        return archive.read(name).decode()


def test_the_bot_learns_what_it_missed_and_can_be_rolled_back(shop):
    shop.teach_gift_wrap()
    status = shop.get().json
    assert (status["pending_labels"], status["pending_intents"]) == (6, ["gift_wrap"])

    new, old = shop.retrained()["versions"]
    assert (new["origin"], new["author"], new["active"], old["active"]) == ("retrain", "api", False, True)
    assert new["created_at"].endswith("Z")
    labels, earlier = new["comparison"]["rows"]
    assert (new["comparison"]["against"], labels["count"], earlier["count"]) == (1, 6, 36)
    assert labels["old"] == {"right": 0, "wrong": 0, "unanswered": 6}
    assert labels["new"]["right"] >= 5
    assert sum(earlier["old"].values()) == sum(earlier["new"].values()) == 36
    assert shop.says(GIFT).intent is None

    status = shop.post("/versions/2/activate").json
    assert (status["pending_labels"], status["pending_intents"], status["rollback_to"]) == (0, [], 1)
    assert shop.says(GIFT).reply == "Wrapping is free."
    assert shop.client.post("/v1/intent", json={"text": GIFT}).json["intent"] == "gift_wrap"
    assert shop.get("/groups").json == {"unanswered": 0, "groups": []}
    assert "a comment of the owner's" in exported(shop, 2, "bot.yml")

    assert shop.post("/rollback").json["pending_labels"] == 6
    assert shop.says(GIFT).intent is None
    assert shop.post("/rollback").status_code == 409
    assert shop.post("/versions/9/activate").status_code == 404


def test_a_new_intent_overrides_the_out_of_scope_examples_on_its_topic_and_no_others(start, folder):
    with (folder / "examples.yml").open("a") as examples:
        examples.write(f"oos:\n  - {GIFT}\n  - {GIFT} cost\n  - zebra violin\n")
    shop = start()
    shop.teach_gift_wrap()
    assert shop.retrained()["versions"][0]["headline"].endswith("covers them: 2.")
    shop.post("/versions/2/activate")
    assert shop.says(GIFT).intent == "gift_wrap"
    assert "zebra violin" in exported(shop, 2, "examples.yml")


def test_a_label_that_only_memory_could_get_right_is_not_counted_as_learned(shop):
    keys = [shop.says(text).key for text in ("zebra violin", "quartz meadow", "plum hockey")]
    shop.post("/labels", messages=keys, intent="refund")
    labels, _ = shop.retrained()["versions"][0]["comparison"]["rows"]
    assert (labels["count"], labels["new"]["right"]) == (3, 0)


def test_silence_is_right_only_for_what_is_out_of_scope():
    rows = [("oos", None), ("oos", "refund"), ("refund", None), ("refund", "refund"), ("refund", "hours")]
    assert tally(rows) == Tally(right=2, wrong=2, unanswered=1)


def test_the_queue_holds_only_requests_that_the_bot_missed(shop):
    missed = [shop.says(text).key for text in (GIFT, f"{GIFT}?".upper(), "zebra violin")]
    for texts in (["refund money back"], ["🙂"], ["   "], ["no"], ["talk to a human"]):
        shop.says(*texts)
    shop.says("track parcel courier", "forgot entirely")
    queue = shop.get("/groups").json
    assert queue["unanswered"] == 3
    texts = [sorted(message["text"] for message in group["messages"]) for group in queue["groups"]]
    assert sorted(texts) == [["GIFT WRAPPING RIBBON?", GIFT], ["zebra violin"]]
    assert len(queue["groups"][0]["suggestions"]) == 3
    assert shop.post("/labels", messages=missed[2:], intent="oos").json == {"intent": "oos", "labelled": 1}
    assert shop.get("/groups").json["unanswered"] == 2


def test_an_agent_corrects_an_intent_and_only_an_admin_does_the_rest(shop, sign_in):
    agent = sign_in(shop.app)
    path = f"/v1/desk/conversations/{shop.says('my refund money back now').key['conversation_id']}"
    assert agent.post(f"{path}/messages/1/intent", json={"intent": "tracking"}).status_code == 200
    assert agent.post(f"{path}/messages/1/intent", json={"intent": "hours"}).status_code == 200
    assert agent.post(f"{path}/messages/2/intent", json={"intent": "hours"}).status_code == 404
    assert agent.get(path).json["messages"][0]["data"]["corrected"] == "hours"
    for action in ("labels", "retrain", "rollback", "versions/1/activate"):
        assert agent.post(f"/v1/desk/learning/{action}", json={}).status_code == 403
    for page in ("", "/groups", "/versions/1/export"):
        assert agent.get(f"/v1/desk/learning{page}").status_code == 403

    assert shop.retrained()["pending_labels"] == 1
    examples = exported(shop, 2, "examples.yml")
    assert examples.count("my refund money back now") == 1
    assert "my refund money back now" in examples.partition("hours:")[2].partition("refund:")[0]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"intent": "nothing_like_it"}, 422),
        ({"intent": "Refund", "new_intent": {}}, 409),
        ({"intent": "out of scope", "new_intent": {}}, 409),
        ({"intent": "translate", "new_intent": {}}, 409),
        ({"intent": "two\nlines", "new_intent": {}}, 422),
        ({"intent": "gift", "new_intent": {"answer": {"en": "It is {price}."}}}, 422),
        ({"intent": "gift", "new_intent": {"answer": {"kr": "무료입니다."}}}, 422),
    ],
)
def test_a_bad_label_is_refused(shop, sent, status):
    assert shop.post("/labels", messages=[shop.says(GIFT).key], **sent).status_code == status
    assert shop.get().json["pending_labels"] == 0


def test_a_new_intents_text_is_masked_and_stays_text(shop):
    new = {"title": {"ko": "no"}, "answer": {"ko": "카드: 4111 1111 1111 1111 # [안내]\n007"}}
    shop.post("/labels", messages=[shop.says(GIFT).key], intent="선물: 포장", new_intent=new)
    assert shop.retrained()["training"]["state"] == "idle"
    shop.post("/versions/2/activate")
    intent = shop.learning.bot.responder.definition.intents["선물: 포장"]
    assert intent.title == {"ko": "no"}
    assert intent.answer["ko"].endswith(" # [안내]\n007")
    assert "4111 1111 1111" not in exported(shop, 2, "bot.yml")


def test_an_erased_message_is_not_handed_down_to_the_next_version(shop):
    keys = shop.teach_gift_wrap()
    shop.retrained()
    shop.post("/versions/2/activate")
    assert f"{GIFT} birthday" in exported(shop, 2, "examples.yml")
    for key in keys:
        assert shop.client.delete(f"/v1/desk/conversations/{key['conversation_id']}").status_code < 300
    assert shop.retrained()["training"]["state"] == "idle"
    assert "ribbon" not in exported(shop, 3, "examples.yml")
    assert "Wrapping is free." in exported(shop, 3, "bot.yml")


def test_one_training_runs_at_a_time_and_its_failure_quotes_nobody(start, capsys):
    go_on = Event()

    def job(author):
        go_on.wait(30)
        raise KeyError("a customer's words".upper())

    first, second = start(job=job), start()
    assert first.post("/retrain").json["training"]["state"] == "running"
    assert second.post("/retrain").status_code == 409
    go_on.set()
    training = second.after_training()["training"]
    assert training["state"] == "failed"
    assert "CUSTOMER" not in training["error"] + capsys.readouterr().err
    assert second.retrained()["training"] == {"state": "idle", "error": None}


def test_a_run_whose_server_died_does_not_block_the_next(shop, database, monkeypatch):
    TrainingRuns(database).begin()
    with monkeypatch.context() as later:
        later.setattr("app.storage.training_runs.SILENCE_SECONDS", -1)
        assert shop.get().json["training"]["state"] == "failed"
        assert shop.post("/retrain").status_code == 200
    assert len(shop.after_training()["versions"]) == 2


def test_the_child_process_says_why_it_failed(start, fake_runtime):
    broken = fake_runtime.settings.model_copy(update={"model": {"no-such-name": "x"}})
    shop = start(job=partial(retrain_in_child, Settings(), broken))
    assert "No model is named 'no-such-name'" in shop.retrained()["training"]["error"]


def test_the_api_is_documented(shop):
    paths = shop.client.get("/openapi.json").json["paths"]
    ends = ("", "/groups", "/labels", "/retrain", "/rollback", "/versions/{number}/activate")
    assert {f"/v1/desk/learning{end}" for end in ends} <= paths.keys()
