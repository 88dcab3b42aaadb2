"""Train an intent model, and assess it on rows that it was not fitted on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from nlp.intent.budget import Choice, Trials, calibrate, choose_threshold
from nlp.intent.confidence import leaders
from nlp.intent.embedding import embed
from nlp.intent.model import Card, IntentModel
from nlp.intent.ngrams import ngrams_of, script_of
from nlp.intent.ridge import fit_head
from nlp.intent.example import Example
from nlp.intent.rows import Rows, distinct_rows
from sangdam.runtime import Runtime

MOST_FITTED = 16_000  # the kernel takes the square of this in memory, and the cube in time
FEWEST_OUT_OF_SCOPE = 30  # fewer of the user's own cannot stand for unknown topics
_ROWS_AT_ONCE = 256

Progress = Callable[[str, int, int], None]  # the step, how much of it is done, and its total


class Options(Protocol):
    @property
    def max_error(self) -> float: ...
    @property
    def unknown_share(self) -> float: ...
    @property
    def thorough(self) -> bool: ...


@dataclass(frozen=True)
class HeldOut:
    """What the model says of an example when it is fitted without it."""

    example: Example
    predicted: str
    confidence: float


@dataclass(frozen=True)
class Trained:
    model: IntentModel
    choice: Choice
    held_out: list[HeldOut]
    unknown_share: float
    own_unknowns: bool  # whether the user's `oos` rows stood for unknown topics, or else whole intents
    distinct: int
    fitted: int


def train(
    examples: Sequence[Example],
    hints: Sequence[Example],
    options: Options,
    runtime: Runtime,
    progress: Progress = lambda step, done, total: None,
) -> Trained:
    """`hints`, such as an intent's title, are learned from but are not like traffic, so are never assessed."""
    rows = distinct_rows(examples, hints)
    scripts = Counter(script_of(example.text) for example in examples)
    usual_scripts = sorted(
        script for script, count in scripts.items() if script and count > len(examples) / 20
    )
    encoders = {name: runtime.spec(name).source for name in _encoder_names(options.thorough, usual_scripts)}
    vectors = [_embed_all(runtime, name, rows.texts, progress) for name in encoders]

    progress("Fitting", 0, 1)
    fitted = rows.sample(MOST_FITTED)
    with threadpool_limits(runtime.settings.threads):
        fit = fit_head(
            [block[fitted] for block in vectors],
            [ngrams_of(rows.texts[row]) for row in fitted],
            rows.targets[fitted],
        )
        scores = np.empty_like(rows.targets)
        scores[fitted] = fit.without_row
        rest = np.setdiff1d(np.arange(len(scores)), fitted)
        for start in range(0, len(rest), _ROWS_AT_ONCE):
            batch = rest[start : start + _ROWS_AT_ONCE]
            scores[batch] = fit.head.score(
                [block[batch] for block in vectors], [ngrams_of(rows.texts[row]) for row in batch]
            )
    progress("Fitting", 1, 1)

    out_of_scope = rows.assessed_labels == len(rows.intents)
    own_unknowns = bool(out_of_scope.sum() >= FEWEST_OUT_OF_SCOPE)
    unknown_share = max(options.unknown_share, float(out_of_scope.mean()) if len(out_of_scope) else 0)
    assessed = scores[rows.assessed_rows]
    stand_ins = fit.without_intent[rows.is_in_scope_example[fitted] & (not own_unknowns)]
    trials = _trials(rows, assessed, stand_ins)
    confidence = calibrate(trials, unknown_share)
    choice = choose_threshold(trials, confidence, options.max_error, unknown_share)

    lengths = [len(example.text) for example in examples]
    card = Card(
        encoders=encoders,
        intents=rows.intents,
        confidence=confidence,
        threshold=choice.threshold,
        scripts=usual_scripts,
        usual_length=int(np.median(lengths)),
        longest=max(200, int(1.5 * np.percentile(lengths, 99))),
    )
    best, own, rival = (column[:, 0] for column in leaders(assessed))
    names = [rows.intents[label] for label in best]
    held_out = list(map(HeldOut, rows.assessed, names, confidence(own, rival).tolist()))
    distinct, fitted_examples = int(rows.is_example.sum()), int(rows.is_example[fitted].sum())
    model = IntentModel(card, fit.head)
    return Trained(model, choice, held_out, unknown_share, own_unknowns, distinct, fitted_examples)


def _encoder_names(thorough: bool, scripts: Sequence[str]) -> list[str]:
    if not thorough:
        return ["intent"]
    return ["intent-large", "intent-english" if scripts == ["latin"] else "intent"]


def _embed_all(runtime: Runtime, name: str, texts: Sequence[str], progress: Progress) -> np.ndarray:
    encoder = runtime.text_model(name)
    blocks = []
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        blocks.append(embed(encoder, texts[start : start + _ROWS_AT_ONCE]))
        progress(f"Reading with the {name} model", start + len(blocks[-1]), len(texts))
    return np.vstack(blocks)


def _trials(rows: Rows, assessed: np.ndarray, stand_ins: np.ndarray) -> Trials:
    out_of_scope = len(rows.intents)
    labels = np.r_[rows.assessed_labels, np.full(len(stand_ins), out_of_scope)]
    best, own, rival = (column[:, 0] for column in leaders(np.vstack([assessed, stand_ins])))
    return Trials(own, rival, best == labels, labels == out_of_scope)
