"""Korean sentiment: the intent encoder, and a head that first use fits on `korean.txt` and caches."""

import logging
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.special import softmax

from nlp.intent.embedding import embed
from nlp.intent.example import Example
from nlp.intent.model import IntentModel
from nlp.intent.ngrams import ngrams_of, without_noise
from nlp.intent.passages import passages
from nlp.sentiment.scores import LABELS, NEUTRAL, Sentiment, combined
from sangdam.cache import build_once, digest
from sangdam.runtime import Runtime

log = logging.getLogger(__name__)

ENCODER = "intent"
GAIN = 5  # the head scores from about 0 to 1, which a softmax alone would leave nearly even
LONGEST_WHOLE = 150  # characters; a shorter review is read at once, so that its conclusion can decide
PASSAGE = 40
_PIECES_AT_ONCE = 256


def analyze_korean(texts: Sequence[str], runtime: Runtime) -> list[Sentiment]:
    readings = [_pieces(without_noise(text)) for text in texts]
    votes = _votes([piece for pieces in readings for piece in pieces], runtime)
    ends = np.cumsum([len(pieces) for pieces in readings])
    name = f"{runtime.spec(ENCODER).source}+korean-sentiment"
    return [
        Sentiment.of(combined(own, list(map(len, pieces))), name)
        for pieces, own in zip(readings, np.split(votes, ends[:-1]), strict=True)
    ]


def korean_examples() -> list[Example]:
    examples, label = [], ""
    for line in _examples_file().splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            examples.append(Example(line, label))
    return examples


def _pieces(text: str) -> list[str]:
    return [text] if len(text) <= LONGEST_WHOLE else passages(text, PASSAGE)


def _votes(pieces: Sequence[str], runtime: Runtime) -> np.ndarray:
    encoder = runtime.text_model(ENCODER)
    model = _load(_trained(runtime))
    blocks = []
    for start in range(0, len(pieces), _PIECES_AT_ONCE):
        batch = pieces[start : start + _PIECES_AT_ONCE]
        weighed = [model.head.vocabulary.weigh(ngrams_of(piece)) for piece in batch]
        blocks.append(model.head.score([embed(encoder, batch)], weighed))
    scores = np.vstack(blocks)
    by_label = scores[:, [model.card.intents.index(label) for label in LABELS]]
    by_label[:, NEUTRAL] += scores[:, -1]  # nonsense holds no opinion
    return softmax(GAIN * by_label.astype(float), axis=1)


def _trained(runtime: Runtime) -> Path:
    def train_into(folder: Path) -> None:
        from nlp.intent.training import train

        log.info("Training Korean sentiment")
        # The first two only set a threshold for abstaining, which sentiment does not use.
        options = SimpleNamespace(max_error=0.05, unknown_share=0.1, thorough=False)
        train(korean_examples(), [], options, runtime).model.save(folder)

    return build_once(runtime.settings.cache / "sentiment" / _key(runtime.spec(ENCODER).source), train_into)


@cache
def _key(encoder: str) -> str:
    return digest(_examples_file(), encoder, version("sangdam"))


@cache
def _load(folder: Path) -> IntentModel:
    return IntentModel.load(folder)


def _examples_file() -> str:
    return Path(__file__).with_name("korean.txt").read_text(encoding="utf-8-sig")
