"""Apply every stored label to the active version, and store the result as a new one."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from app.bot.dataset import Dataset
from app.bot.definition import Intent, Training
from app.bot.folder import read_definition, read_examples
from app.bot.making import make_bot
from app.learning.archive import pack, unpacked
from app.learning.comparison import compare
from app.learning.labelling import example_text
from app.learning.shapes import Comparison
from app.storage.database import Database
from app.storage.labels import Label, Labels
from app.storage.versions import Versions
from nlp.intent.classifier import IntentClassifier
from nlp.intent.example import OUT_OF_SCOPE, Example
from nlp.intent.rows import text_key
from nlp.intent.training import train
from sangdam.cache import digest
from sangdam.runtime import Runtime

LIKELY = 0.2  # a new intent has few examples, and leaving out one `oos` row too many costs little


def retrain(database: Database, runtime: Runtime, author: str) -> int:
    versions, store = Versions(database), Labels(database)
    against = versions.active()
    base = unpacked(versions, against, runtime.settings.cache)
    labels = store.oldest_first()
    made = {name: Intent.model_validate(intent) for name, intent in store.new_intents().items()}
    known = read_definition(base).intents
    intents = made | known

    # What earlier labels taught is taught afresh, so that an erased message is not handed down.
    borrowed = set(versions.get(against).borrowed)
    own = [example for example in read_examples(base) if _mark(example) not in borrowed]
    labelled = _as_examples(labels, intents)
    examples = [example for example in own if text_key(example.text) not in labelled]
    examples += labelled.values()
    overtaken = _overtaken(examples, made.keys() - known.keys(), runtime)
    examples = [example for example in examples if example not in overtaken]
    stand_ins = _stand_ins(intents, {example.intent for example in examples})

    with TemporaryDirectory(prefix="sangdam-") as scratch:
        out = Path(scratch) / "bot"
        report = make_bot(Dataset(examples + stand_ins, intents), base, out, {}, runtime, lambda *_: None)
        archive = pack(out, runtime)
    comparison = Comparison(against=against, rows=compare(base, report.trained, labelled, runtime))
    dropped = f" Out-of-scope examples left out because a new intent covers them: {len(overtaken):,}."
    return versions.add(
        archive,
        origin="retrain",
        author=author,
        headline=report.headline + dropped * bool(overtaken),
        comparison=comparison.model_dump(),
        labels=[label.id for label in labels],
        borrowed=sorted(set(map(_mark, labelled.values())) - set(map(_mark, own))),
    )


def _as_examples(labels: Sequence[Label], intents: Collection[str]) -> dict[str, Example]:
    """Of labels for the same words the latest counts. One for an intent that the bot lacks is passed over."""
    return {
        text_key(text): Example(text, label.intent, "a label", typical=False)
        for label in labels
        if (label.intent in intents or label.intent == OUT_OF_SCOPE) and (text := example_text(label.text))
    }


def _overtaken(examples: Sequence[Example], new_intents: Collection[str], runtime: Runtime) -> set[Example]:
    """The bot's own `oos` examples on a new intent's topic, which would go on telling it not to answer."""
    unknown = [example for example in examples if example.intent == OUT_OF_SCOPE and example.typical]
    if not unknown or not new_intents:
        return set()
    in_scope = [example for example in examples if example.intent != OUT_OF_SCOPE]
    classifier = IntentClassifier(train(in_scope, [], Training(), runtime).model, runtime)
    guesses = classifier.predict([example.text for example in unknown])
    return {
        example
        for example, guess in zip(unknown, guesses, strict=True)
        if guess.ranking[0].intent in new_intents and guess.confidence >= LIKELY
    }


def _stand_ins(intents: Mapping[str, Intent], with_examples: Collection[str]) -> list[Example]:
    """An intent whose messages were all erased or relabelled keeps its answer, and is known by its title."""
    return [
        Example(title, name, "a title")
        for name, intent in intents.items()
        if name not in with_examples
        for title in intent.titles(name).values()
    ]


def _mark(example: Example) -> str:
    return digest(text_key(example.text))
