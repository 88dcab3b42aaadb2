"""Group the rows of all tables into intents: by label or, in an FAQ sheet, by answer."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from app.bot.dataset import Dataset
from app.bot.definition import Intent
from app.files.answers import by_language, placeholder
from app.files.labelled import Row
from app.files.labels import label_key
from nlp.intent.example import OUT_OF_SCOPE, Example

_LONGEST_NAME = 48


def add_intents(rows: list[Row], dataset: Dataset) -> None:
    """An intent that `dataset` has from a Rasa project keeps its name, and whatever the rows do not give."""
    spellings = {label_key(name): name for name in dataset.intents} | {OUT_OF_SCOPE: OUT_OF_SCOPE}
    for label, _ in Counter(row.label for row in rows if row.label).most_common():
        spellings.setdefault(label_key(label), label)
    named = _name_questions(rows, set(spellings))
    labelled = [
        row._replace(label=spellings[label_key(row.label)] if row.label else named[_same(row.answer)])
        for row in rows
    ]
    dataset.examples += [Example(row.text, row.label, row.origin) for row in labelled]
    from_faq = set(named.values())
    unanswered: defaultdict[str, list[str]] = defaultdict(list)
    for name, group in _grouped(labelled, lambda row: row.label).items():
        if name == OUT_OF_SCOPE:
            continue
        answer, fault = _answer(group)
        if fault:
            unanswered[fault].append(name)
        found = {
            "title": by_language(row.text for row in group) if name in from_faq else None,
            "answer": by_language([answer]) if answer else None,
            "team": next(iter(_commonest(row.team for row in group)), None),
        }
        known = dataset.intents.get(name, Intent())
        dataset.intents[name] = known.model_copy(update={key: value for key, value in found.items() if value})
    for fault, intents in unanswered.items():
        dataset.taken.append(f"These go to a person, as {fault}: {', '.join(intents)}.")
    if merged := sorted({row.label for row in rows if row.label} - set(spellings.values())):
        pairs = ", ".join(f"{label} as {spellings[label_key(label)]}" for label in merged)
        dataset.taken.append(f"Other spellings of a label were read as one: {pairs}.")


def _name_questions(rows: list[Row], taken: set[str]) -> dict[str, str]:
    """Each FAQ answer, to a name made of its first question."""
    named = {}
    tries: Counter[str] = Counter()
    for answer, group in _grouped(
        (row for row in rows if not row.label), lambda row: _same(row.answer)
    ).items():
        words = " ".join(re.findall(r"\w+", re.sub("['’]", "", group[0].text[: 2 * _LONGEST_NAME].lower())))
        name = stem = next(iter(textwrap.wrap(words, _LONGEST_NAME)), "question").replace(" ", "_")
        while label_key(name) in taken:
            tries[stem] += 1
            name = f"{stem}_{tries[stem] + 1}"
        taken.add(label_key(name))
        named[answer] = name
    return named


def _answer(group: list[Row]) -> tuple[str | None, str | None]:
    """The intent's answer, or why none of its answers can be used."""
    answered = _grouped((row for row in group if row.answer), lambda row: _same(row.answer))
    best = _commonest(key for key, rows in answered.items() for _ in rows)
    if len(best) > 1:
        return None, "their rows give different answers and none is the commonest"
    if best and placeholder(best[0]):
        return None, "their answers have a {placeholder} that nothing fills"
    return answered[best[0]][0].answer if best else None, None


def _commonest(values: Iterable[str]) -> list[str]:
    counts = Counter(filter(None, values))
    most = max(counts.values(), default=0)
    return sorted(value for value, count in counts.items() if count == most)


def _grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _same(answer: str) -> str:
    return " ".join(answer.split())
