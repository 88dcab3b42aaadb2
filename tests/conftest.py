import zlib

import numpy as np
import pytest

from nlp.intent.ngrams import words_of
from sangdam.errors import ModelUnavailable
from sangdam.models import Window
from sangdam.runtime import Runtime
from sangdam.settings import RuntimeSettings


class WordEncoder:
    """Texts are as close as the words that they share."""

    def read(self, texts):
        words = [words_of(text).split() or [""] for text in texts]
        return [[Window(text, sum(map(self._vector, text)))] for text in words]

    def _vector(self, word):
        return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(128, np.float32)


class FakeRuntime(Runtime):
    """Has encoders that only match words, and no other model."""

    def _once(self, spec, load):
        if spec.kind != "encoder":
            raise ModelUnavailable(f"No {spec.name} model.")
        return WordEncoder()


@pytest.fixture(scope="session")
def runtime():
    """The real runtime, for tests marked `models`."""
    return Runtime()


@pytest.fixture
def fake_runtime(tmp_path):
    return FakeRuntime(RuntimeSettings(cache=tmp_path / "cache", device="cpu"))


@pytest.fixture(scope="session")
def demo(runtime):
    """The demo shop on real models."""
    from app.conversation.responder import open_responder

    return open_responder(None, runtime)
