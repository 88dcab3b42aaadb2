from types import SimpleNamespace

import pytest

from sangdam.settings import RuntimeSettings
from sangdam.skill import Message


@pytest.fixture
def fake_runtime(fake_runtime, tmp_path_factory):
    """With one cache for all these tests, so that each bot is trained once."""
    return type(fake_runtime)(RuntimeSettings(cache=tmp_path_factory.getbasetemp() / "bots", device="cpu"))


@pytest.fixture
def chat_with():
    """Starts a conversation with a responder, as a function that says one thing."""

    def start(bot):
        memory = {}

        def say(text, attachment=None):
            try:
                turn = bot.respond(Message(text, attachment=attachment), memory)
                while True:
                    next(turn)
            except StopIteration as end:
                outcome = end.value
            memory.update(outcome.memory)
            return SimpleNamespace(
                **dict(outcome.route),
                texts=[reply.text for reply in outcome.replies],
                data=outcome.replies[-1].data,
                progress=outcome.progress,
                drafts=outcome.drafts,
            )

        return say

    return start
