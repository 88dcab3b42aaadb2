"""Train an intent model, and assess it on rows that it was not fitted on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from nlp.intent.budget import PLENTY, Choice, choose_threshold
from nlp.intent.calibration import Trials, calibrate
from nlp.intent.confidence import Confidence, relative_sizes
from nlp.intent.embedding import embed
from nlp.intent.example import Example
from nlp.intent.model import Card, IntentModel
from nlp.intent.ngrams import ngrams_of, script_of
from nlp.intent.ridge import Fit, Solution, fit_head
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
    """`hints`, such as an intent's title, are learned from but never assessed: they are unlike traffic."""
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
            with_shortcut=len(rows.assessed) >= PLENTY and not options.thorough,
        )
        scores, shortcut_scores = _held_out_scores(fit, fitted, rows, vectors)
    progress("Fitting", 1, 1)

    typical = rows.is_typical[rows.assessed_rows]
    out_of_scope = rows.assessed_labels[typical] == len(rows.intents)
    own_unknowns = bool(out_of_scope.sum() >= FEWEST_OUT_OF_SCOPE)
    unknown_share = max(options.unknown_share, out_of_scope.sum().item() / max(len(out_of_scope), 1))
    sizes = rows.targets[fitted, :-1].sum(axis=0).round().astype(int).tolist()
    stand_ins = rows.is_in_scope_example[fitted]
    labels = np.r_[rows.assessed_labels, np.full(stand_ins.sum(), len(rows.intents))]
    count = len(rows.assessed) if own_unknowns else len(labels)

    def calibrated(held_out: np.ndarray, solution: Solution, first: int) -> tuple[Confidence, Trials]:
        trial_scores = np.vstack([held_out[rows.assessed_rows], solution.without_intent[stand_ins]])
        return calibrate(trial_scores[:first], relative_sizes(sizes), labels[:first], unknown_share)

    confidence, trials = calibrated(scores, fit.full, count)
    shortcut_confidence = None
    if fit.shortcut:
        # Shared words fool n-grams most on a neighbouring topic, so held-out intents always count here.
        shortcut_confidence, quick = calibrated(shortcut_scores, fit.shortcut, len(labels))
        trials = trials.behind(quick.only(slice(count)))
    like_traffic = np.r_[typical, rows.is_typical[fitted][stand_ins]][:count]
    choice = choose_threshold(trials.only(like_traffic), options.max_error, unknown_share)

    lengths = [len(example.text) for example in examples]
    card = Card(
        encoders=encoders,
        intents=rows.intents,
        sizes=sizes,
        confidence=confidence,
        shortcut_confidence=shortcut_confidence,
        threshold=choice.threshold,
        scripts=usual_scripts,
        usual_length=int(np.median(lengths)),
        longest=max(200, int(1.5 * np.percentile(lengths, 99))),
    )
    names = [rows.intents[label] for label in trials.predicted]
    held_out = list(map(HeldOut, rows.assessed, names, trials.confidence.tolist()))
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


def _held_out_scores(
    fit: Fit, fitted: np.ndarray, rows: Rows, vectors: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Every row's scores from the full head and from the shortcut, neither fitted on that row."""
    full, shortcut = np.zeros_like(rows.targets), np.zeros_like(rows.targets)
    full[fitted] = fit.full.without_row
    if fit.shortcut:
        shortcut[fitted] = fit.shortcut.without_row
    rest = np.setdiff1d(np.arange(len(full)), fitted)
    for start in range(0, len(rest), _ROWS_AT_ONCE):
        batch = rest[start : start + _ROWS_AT_ONCE]
        weighed = [fit.head.vocabulary.weigh(ngrams_of(rows.texts[row])) for row in batch]
        full[batch] = fit.head.score([block[batch] for block in vectors], weighed)
        if fit.shortcut:
            shortcut[batch] = fit.head.shortcut_score(weighed)
    return full, shortcut
