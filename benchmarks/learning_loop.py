"""Labels that the desk's queue picks against labels picked at random, from 10 examples an intent.

python benchmarks/learning_loop.py DATA               # DATA/intent/banking77/{train_10shot,train,test}.csv
python benchmarks/learning_loop.py DATA --held-out    # for tuning: scores on a part of train.csv instead
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from app.bot.definition import Training
from app.files.datasets import read_dataset
from app.learning.shapes import MOST_MESSAGES
from nlp.intent.classifier import IntentClassifier
from nlp.intent.embedding import embed
from nlp.intent.evaluation import Evaluation, evaluate
from nlp.intent.example import Example
from nlp.intent.grouping import group
from nlp.intent.training import train
from sangdam.models import TextModel, Window
from sangdam.runtime import Runtime

ROUNDS = 5
LABELS_A_ROUND = 100
HELD_OUT = 2000
SEEDS = range(5)
RATES = ["accuracy", "share_answered", "error_among_answered"]


class RememberingEncoder(TextModel):
    def __init__(self, encoder: TextModel) -> None:
        self._encoder = encoder
        self._known: dict[str, list[Window]] = {}

    def read(self, texts: Sequence[str]) -> list[list[Window]]:
        if new := [text for text in texts if text not in self._known]:
            self._known.update(zip(new, self._encoder.read(new), strict=True))
        return [self._known[text] for text in texts]


class RememberingRuntime(Runtime):
    """Encodes each text once, however many bots read it."""

    def __init__(self) -> None:
        super().__init__()
        self._remembering = cache(RememberingEncoder)

    def text_model(self, name: str, source: str | None = None) -> TextModel:
        return self._remembering(super().text_model(name, source))


def trained(examples: Sequence[Example], runtime: Runtime) -> IntentClassifier:
    return IntentClassifier(train(examples, [], Training(), runtime).model, runtime)


def queue(bot: IntentClassifier, traffic: Sequence[Example], runtime: Runtime) -> list[Example]:
    """The latest messages that the bot leaves unanswered, in the order that the desk shows them."""
    guesses = zip(traffic, bot.predict([message.text for message in traffic]), strict=True)
    unsure = [(message, guess.confidence) for message, guess in guesses if guess.intent is None]
    messages, confidences = zip(*unsure[-MOST_MESSAGES:], strict=True)
    vectors = embed(runtime.text_model("intent"), [message.text for message in messages])
    return [replace(messages[row], typical=False) for rows in group(vectors, confidences) for row in rows]


def picked_by_queue(start: list[Example], traffic: list[Example], runtime: Runtime) -> list[Example]:
    """Each round, another part of the traffic has arrived. Every message of a group costs one label."""
    picked: list[Example] = []
    for done in range(1, ROUNDS + 1):
        labelled = {message.origin for message in picked}
        waiting = [
            message for message in traffic[: len(traffic) * done // ROUNDS] if message.origin not in labelled
        ]
        picked += queue(trained(start + picked, runtime), waiting, runtime)[:LABELS_A_ROUND]
    return picked


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}"


def report(name: str, runs: Sequence[Evaluation]) -> None:
    rates = [", ".join(percent(getattr(run, rate)) for run in runs) for rate in RATES]
    print(name, percent(fmean(run.accuracy or 0 for run in runs)), *rates, sep=" | ", flush=True)


def main(data: Path, held_out: bool) -> None:
    start, everything, test = (
        read_dataset([data / "intent" / "banking77" / f"{name}.csv"]).examples
        for name in ("train_10shot", "train", "test")
    )
    known = {example.text for example in start}
    rest = [example for example in everything if example.text not in known]
    if held_out:
        random.Random("held out").shuffle(rest)
        test, rest = rest[:HELD_OUT], rest[HELD_OUT:]
    traffics = [random.Random(seed).sample(rest, len(rest)) for seed in SEEDS]
    runtime = RememberingRuntime()
    labels = ROUNDS * LABELS_A_ROUND

    def scored(picked: list[Example]) -> Evaluation:
        return evaluate(trained(start + picked, runtime), test)

    print("labels", "mean_accuracy", *RATES, sep=" | ")
    report("10 an intent", [scored([])])
    report(f"and {labels} at random", [scored(traffic[:labels]) for traffic in traffics])
    by_queue = [scored(picked_by_queue(start, traffic, runtime)) for traffic in traffics]
    report(f"and {labels} from the queue", by_queue)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--held-out" in sys.argv[2:])
