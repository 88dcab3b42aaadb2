"""A small bot on the fake runtime, served as `sangdam serve` would, but retrained in a thread."""

import time
from functools import partial
from itertools import product
from types import SimpleNamespace

import pytest

from app.bot.folder import examples_text
from app.learning.live import take_in
from app.learning.loop import Learning
from app.learning.retraining import retrain
from app.settings import Settings
from app.storage.conversations import Conversations
from app.storage.versions import Versions
from app.web.factory import create_app
from nlp.intent.example import Example

DEFINITION = """\
format: 1
name: Tea shop  # a comment of the owner's
intents:
  refund: {answer: {en: "Refunds take three days."}}
  hours: {answer: {en: "We open at nine."}}
  tracking: {answer: {en: "Order {order} is on its way."}, needs: [order]}
details:
  order: {ask: {en: "Which order?"}, pattern: 'A-[0-9]+'}
"""
TOPICS = {"refund": "refund money back", "hours": "opening hours weekday", "tracking": "track parcel courier"}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Replica:
    eventually = staticmethod(eventually)

    def __init__(self, database, runtime, job):
        self.learning = Learning(database, runtime, job or partial(retrain, database, runtime))
        self.app = create_app(
            self.learning.bot.responder, Conversations(database), Settings(api_key="key"), self.learning
        )
        self.client = self.new_client()

    def new_client(self):
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Bearer key"
        return client

    def says(self, *texts):
        """One conversation. Gives its last reply, and the key of its first message."""
        going_on = {}
        for text in texts:
            done = self.client.post("/v1/chat", json={"text": text, **going_on}).json
            going_on = {name: done[name] for name in ("conversation_id", "token")}
        key = {"conversation_id": done["conversation_id"], "number": 1}
        return SimpleNamespace(reply=done["replies"][0]["text"], intent=done["intent"], key=key)

    def get(self, path=""):
        return self.client.get(f"/v1/desk/learning{path}")

    def post(self, path, **body):
        return self.client.post(f"/v1/desk/learning{path}", json=body)

    def teach_gift_wrap(self):
        ends = ("please", "today", "thanks", "possible", "available", "birthday")
        keys = [self.says(f"gift wrapping ribbon {end}").key for end in ends]
        new = {"title": {"en": "Gift wrapping"}, "answer": {"en": "Wrapping is free."}}
        assert self.post("/labels", messages=keys, intent="gift_wrap", new_intent=new).status_code == 200
        return keys

    def retrained(self):
        assert self.post("/retrain").status_code == 200
        return self.after_training()

    def after_training(self):
        eventually(lambda: self.get().json["training"]["state"] != "running")
        return self.get().json


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "tea"
    folder.mkdir()
    (folder / "bot.yml").write_text(DEFINITION)
    wordings = list(product(("my", "the", "about", "need"), ("please", "today", "now")))
    examples = [Example(f"{a} {words} {b}", name) for name, words in TOPICS.items() for a, b in wordings]
    (folder / "examples.yml").write_text(examples_text(examples))
    return folder


@pytest.fixture
def start(database, fake_runtime, folder):
    started = []

    def serve(bot=folder, job=None, runtime=fake_runtime):
        take_in(bot, Versions(database), runtime)
        started.append(Replica(database, runtime, job))
        return started[-1]

    yield serve
    for replica in started:
        replica.learning.bot.stop_following()


@pytest.fixture
def shop(start):
    return start()
