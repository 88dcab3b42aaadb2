"""Choose the threshold, from rows that were scored by a head not fitted on them.

Traffic is taken to be a mix: messages about known intents, and a share about unknown topics, for which
any answer is wrong. The error is the share of answered messages that are answered wrongly.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special, stats

from nlp.intent.calibration import FEWEST_ROWS, Trials

ASSURANCE = 0.9
LOWEST_THRESHOLD = 0.35  # however much budget is left, a long shot is no answer
THRESHOLDS = special.expit(np.linspace(8, special.logit(LOWEST_THRESHOLD), 200))  # strictest first
PLENTY = 1000  # rows, past which a missed budget is not for lack of data
_LEAST_USEFUL_SHARE = 0.1
_TYPICAL_BALANCE = 0.6  # on the samples that gave the typical confidence


@dataclass(frozen=True)
class Point:
    threshold: float
    share: float
    error: float
    bound: float  # on the error


@dataclass(frozen=True)
class Choice:
    """`promised`: the bound is within budget. `thin`: too few rows to say. `missed`: the data says no."""

    verdict: Literal["promised", "thin", "missed"]
    threshold: float
    curve: list[Point]  # empty when no row could be held out

    @property
    def point(self) -> Point | None:
        if self.verdict == "missed":
            return None
        return min(self.curve, key=lambda point: abs(point.threshold - self.threshold), default=None)


def choose_threshold(trials: Trials, max_error: float, unknown_share: float) -> Choice:
    if trials.known_count < FEWEST_ROWS:
        return Choice("thin", _TYPICAL_BALANCE, [])
    sureness = trials.confidence
    answered, wrong, unknown = (
        len(values) - np.sort(values).searchsorted(THRESHOLDS)
        for values in (
            sureness[~trials.unknown],
            sureness[~trials.unknown & ~trials.right],
            sureness[trials.unknown],
        )
    )
    mix = _Mix(trials.known_count, max(int(trials.unknown.sum()), 1), unknown_share)
    share, error = mix.measured(answered, wrong, unknown)

    # Thresholds are tested from strict to lax, stopping at the first failure, which costs no assurance
    # however many there are. Testing starts at two places, chosen on no row's outcome, each with half of
    # the risk. If the first run reaches the second, it hands on its half.
    risk = 1 - ASSURANCE
    bound = mix.bound(answered, wrong, unknown, risk / 2)
    flawless = mix.bound(answered, 0 * wrong, 0 * unknown, risk / 2)
    provable = (share >= _LEAST_USEFUL_SHARE) & (flawless <= max_error)
    first = _start(provable & (flawless <= max_error / 2))
    second = _start(provable & (share >= 0.5))
    early = _run(bound <= max_error, first)
    if early and early.stop >= second >= first:
        bound[second:] = mix.bound(answered, wrong, unknown, risk)[second:]
    passed = [*early, *_run(bound <= max_error, second)]

    curve = [Point(*map(float, at)) for at in zip(THRESHOLDS, share, error, bound, strict=True) if at[1]]
    if passed:
        return Choice("promised", float(THRESHOLDS[max(passed)]), curve)
    if trials.known_count >= PLENTY:
        return Choice("missed", 1.0, curve)
    # For a calibrated confidence, the base rate is where wrong answers and needless hand-offs, each as a
    # share of those possible, sum to the least.
    base_rate = trials.weights(unknown_share) @ trials.right
    balanced = float(np.clip(base_rate, 0.5, 0.8))
    # Where the rows that there are can be kept within budget at a useful share, do no worse than that.
    within = THRESHOLDS[(error <= max_error) & (share >= 0.5)]
    return Choice("thin", max([balanced, *within[-1:].tolist()]), curve)


def _start(suitable: np.ndarray) -> int:
    return int(suitable.argmax()) if suitable.any() else len(suitable)


def _run(passes: np.ndarray, start: int) -> range:
    return range(start, start + int(np.cumprod(passes[start:]).sum()))


@dataclass(frozen=True)
class _Mix:
    known_rows: int
    unknown_rows: int
    unknown_share: float

    def measured(
        self, answered: np.ndarray, wrong: np.ndarray, unknown: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return self._blend(
            answered / self.known_rows, wrong / np.maximum(answered, 1), unknown / self.unknown_rows
        )

    def bound(self, answered: np.ndarray, wrong: np.ndarray, unknown: np.ndarray, risk: float) -> np.ndarray:
        """The error with each of its three rates at the bad end of an exact (Clopper-Pearson) interval."""
        return self._blend(
            1 - _at_most(self.known_rows - answered, self.known_rows, 0.1 * risk),
            _at_most(wrong, answered, (0.45 if self.unknown_share else 1) * risk),
            _at_most(unknown, self.unknown_rows, 0.45 * risk),
        )[1]

    def _blend(
        self, answered: np.ndarray, error: np.ndarray, unknown: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        known, unknown = (1 - self.unknown_share) * answered, self.unknown_share * unknown
        return known + unknown, (known * error + unknown) / np.maximum(known + unknown, 1e-12)


def _at_most(count: np.ndarray, total: np.ndarray | int, risk: float) -> np.ndarray:
    return np.where(count < total, stats.beta.ppf(1 - risk, count + 1, np.maximum(total - count, 1)), 1)
