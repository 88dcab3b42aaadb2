"""What training found, worded once for the terminal and for the HTML report."""

from collections import Counter
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader

from app.bot.dataset import Dataset
from app.bot.definition import Definition
from nlp.intent.budget import ASSURANCE, Point
from nlp.intent.example import OUT_OF_SCOPE
from nlp.intent.scoring import Confusion, IntentScore, most_confused, score_intents
from nlp.intent.training import HeldOut, Trained

SUSPECT_CONFIDENCE = 0.9
_SHARES = (0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Report:
    name: str
    headline: str
    notes: list[str]
    dataset: Dataset
    max_error: float
    curve: list[Point]
    chosen: Point | None
    intents: list[IntentScore]
    confused: list[Confusion]
    suspects: list[HeldOut]  # surest first
    trained: Trained

    @property
    def landmarks(self) -> list[Point]:
        """A few points of the curve, the chosen one among them."""
        near = [
            min(self.curve, key=lambda point: abs(point.share - share)) for share in _SHARES if self.curve
        ]
        points = {*near, *self.curve[-1:], *filter(None, [self.chosen])}
        return sorted(points, key=lambda point: -point.threshold)


def make_report(definition: Definition, dataset: Dataset, trained: Trained) -> Report:
    in_scope = [row for row in trained.held_out if row.example.intent != OUT_OF_SCOPE]
    labelled, predicted = [row.example.intent for row in in_scope], [row.predicted for row in in_scope]
    suspects = [
        row
        for row in trained.held_out
        if row.predicted != row.example.intent and row.confidence >= SUSPECT_CONFIDENCE
    ]
    headline, *verdict = _verdict(trained, definition.training.max_error)
    return Report(
        definition.name,
        headline,
        [*verdict, *_assumptions(trained), *_coverage(definition, dataset, trained)],
        dataset,
        definition.training.max_error,
        trained.choice.curve,
        trained.choice.point,
        score_intents(labelled, predicted),
        most_confused(labelled, predicted),
        sorted(suspects, key=lambda row: -row.confidence),
        trained,
    )


def report_html(report: Report) -> str:
    pages = Environment(loader=PackageLoader("app"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters["percent"] = "{:.1%}".format
    return pages.get_template("report.html").render(report=report)


def _verdict(trained: Trained, max_error: float) -> list[str]:
    choice, point = trained.choice, trained.choice.point
    budget = f"{100 * max_error:g}%"
    answers = f"It answers above a confidence of {choice.threshold:.3f}"
    if choice.verdict == "promised" and point:
        return [
            f"It can handle {point.share:.1%} of your traffic with at most {budget} of its answers wrong.",
            f"{answers}. There, on rows that it was not fitted on, {point.error:.1%} of its answers were "
            f"wrong; with {ASSURANCE:.0%} assurance the true rate is at most {point.bound:.1%}.",
        ]
    if choice.verdict == "missed":
        advice = "Merge the confused intents and correct the labels listed here"
        if offer := min(choice.curve, key=lambda point: abs(point.share - 0.5), default=None):
            advice += f", or allow more: --max-error {offer.bound + 0.01:.2f} should handle {offer.share:.0%}"
        return [f"This data does not support an error of {budget}, so it will answer nothing.", f"{advice}."]
    notes = [f"{answers}, chosen to balance wrong answers against needless hand-offs."]
    if point:
        notes.append(
            f"Of held-out rows it answered {point.share:.1%}, and {point.error:.1%} of those wrongly."
        )
    return [
        f"Nothing can be promised: this data is too thin to show that wrong answers stay within {budget}.",
        " ".join([*notes, "More real, different messages or a larger --max-error would allow a promise."]),
    ]


def _assumptions(trained: Trained) -> list[str]:
    notes = ["A promise holds only for traffic like this data. Train again when what customers ask changes."]
    if trained.choice.curve:
        stand_in = "Your oos rows" if trained.own_unknowns else "Whole intents, each held out in turn,"
        note = f"{trained.unknown_share:.0%} of traffic is taken to be on unknown topics (--unknown-share)."
        notes.append(f"{note} {stand_in} stood for it." if trained.unknown_share else note)
    return notes


def _coverage(definition: Definition, dataset: Dataset, trained: Trained) -> list[str]:
    notes = []
    if trained.distinct < 0.95 * len(dataset.examples):
        notes.append(
            f"Copies count once: {len(dataset.examples):,} rows hold {trained.distinct:,} different messages."
        )
    if trained.fitted < trained.distinct:
        notes.append(
            f"It was fitted on {trained.fitted:,} of {trained.distinct:,} distinct messages, thinning the "
            "largest intents first, and assessed on all of them."
        )
    total = len(definition.intents)
    sizes = Counter(example.intent for example in dataset.examples)
    if lone := sum(sizes[name] == 1 for name in definition.intents):
        notes.append(f"{lone:,} of {total:,} intents have one example, and could not be assessed.")
    if mute := sum(not intent.answer and not intent.handoff for intent in definition.intents.values()):
        notes.append(
            f"{mute:,} of {total:,} intents have no answer in bot.yml yet. Until they do, their messages "
            "are labelled and passed to a person."
        )
    return notes
