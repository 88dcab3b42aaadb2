"""Calibrate confidence and choose the threshold, from rows that were scored by a head not fitted on them.

Traffic is taken to be a mix: messages about known intents, and a share about unknown topics, for which
any answer is wrong. The error is the share of answered messages that are answered wrongly.
"""

from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np
from scipy import optimize, stats

from nlp.intent.confidence import Confidence

ASSURANCE = 0.9
LOWEST_THRESHOLD = 0.5  # whatever the budget, give no answer that is more likely wrong than right
THRESHOLDS = 1 / (1 + np.exp(-np.linspace(8, 0, 161)))  # strictest first, down to the lowest
PLENTY = 1000  # rows, past which a missed budget is not for lack of data
_FEWEST_TO_CALIBRATE = 30
_LEAST_USEFUL_SHARE = 0.1

# Fitted to samples of 1 to 10 examples an intent from the BANKING77, CLINC150 and MASSIVE training sets.
# A bot's own rows move it, the further the more there are.
_TYPICAL = Confidence(score=12, rival=-2.5, bias=-2.7)
_TYPICAL_SPREAD = np.array([3, 3, 1])
_TYPICAL_BALANCE = 0.6


@dataclass(frozen=True)
class Trials:
    """The leading intent's score, its rival's, and whether it was right, for known and unknown rows."""

    score: np.ndarray
    rival: np.ndarray
    right: np.ndarray
    unknown: np.ndarray

    @property
    def known_count(self) -> int:
        return int((~self.unknown).sum())

    def weights(self, unknown_share: float) -> np.ndarray:
        return np.where(
            self.unknown,
            unknown_share / max(self.unknown.sum(), 1),
            (1 - unknown_share) / max(self.known_count, 1),
        )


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


def calibrate(trials: Trials, unknown_share: float) -> Confidence:
    if trials.known_count < _FEWEST_TO_CALIBRATE:
        return _TYPICAL
    features = np.c_[trials.score, trials.rival, np.ones(len(trials.score))]
    # Some doubt is kept even where no unknown topics are expected, or nonsense would get an answer.
    weights = trials.weights(max(unknown_share, 0.02)) * trials.known_count
    signs = np.where(trials.right, 1, -1)
    typical = np.array(astuple(_TYPICAL))

    def loss(coefficients: np.ndarray) -> float:
        misfit = weights @ np.logaddexp(0, -signs * (features @ coefficients))
        return misfit + (((coefficients - typical) / _TYPICAL_SPREAD) ** 2).sum() / 2

    fitted = optimize.minimize(loss, typical, bounds=[(0, None), (None, 0), (None, None)])
    return Confidence(*map(float, fitted.x))


def choose_threshold(
    trials: Trials, confidence: Confidence, max_error: float, unknown_share: float
) -> Choice:
    if trials.known_count < _FEWEST_TO_CALIBRATE:
        return Choice("thin", _TYPICAL_BALANCE, [])
    sureness = confidence(trials.score, trials.rival)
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
    bound = mix.bound(answered, wrong, unknown)
    curve = [
        Point(*map(float, point)) for point in zip(THRESHOLDS, share, error, bound, strict=True) if point[1]
    ]

    # Thresholds are tested from strict to lax, stopping at the first failure, which costs no assurance
    # however many there are. The two places to start from depend on no row's outcome.
    flawless = mix.bound(answered, 0 * wrong, 0 * unknown)
    provable = (share >= _LEAST_USEFUL_SHARE) & (flawless <= max_error)
    starts = [provable & (flawless <= max_error / 2), provable & (share >= 0.5)]
    passed = [index for start in starts if start.any() for index in _run(bound <= max_error, start.argmax())]
    if passed:
        return Choice("promised", float(THRESHOLDS[max(passed)]), curve)
    looks_within = ((error <= max_error) & (share >= _LEAST_USEFUL_SHARE)).any()
    if trials.known_count >= PLENTY and not looks_within:
        return Choice("missed", 1.0, curve)
    # For a calibrated confidence, the base rate is where wrong answers and needless hand-offs, each as a
    # share of those possible, sum to the least.
    base_rate = trials.weights(unknown_share) @ trials.right
    return Choice("thin", float(np.clip(base_rate, LOWEST_THRESHOLD, 0.8)), curve)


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

    def bound(self, answered: np.ndarray, wrong: np.ndarray, unknown: np.ndarray) -> np.ndarray:
        """The error with each of its three rates at the bad end of an exact (Clopper-Pearson) interval."""
        risk = (1 - ASSURANCE) / 2  # for each place to start from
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
