"""The text files of a bot's folder."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from app.bot.definition import Definition
from nlp.intent.example import Example
from sangdam.errors import InvalidInput

DEFINITION = "bot.yml"
EXAMPLES = "examples.yml"
MODEL = "model"
REPORT = "report.html"
DEMO = Path(__file__).parent.parent / "demo"

Shape = TypeVar("Shape")


def is_bot(folder: Path) -> bool:
    return (folder / DEFINITION).is_file()


def read_definition(folder: Path) -> Definition:
    if not is_bot(folder):
        raise InvalidInput(
            f"{folder} has no {DEFINITION}. Make a bot with `sangdam train FILE --out {folder}`."
        )
    return _read(folder / DEFINITION, TypeAdapter(Definition), "safe")


def read_examples(folder: Path) -> list[Example]:
    # As plain strings, so that a message such as `007` or `true` stays what was typed.
    by_intent = _read(folder / EXAMPLES, TypeAdapter(dict[str, list[str]]), "base")
    return [
        Example(text, intent, f"{EXAMPLES}, {intent} no. {number}")
        for intent, texts in by_intent.items()
        for number, text in enumerate(texts, 1)
    ]


def examples_text(examples: Sequence[Example]) -> str:
    by_intent: dict[str, list[str]] = {}
    for example in examples:
        by_intent.setdefault(example.intent, []).append(example.text)
    return _dump(by_intent, "safe")


def definition_text(definition: Definition, written: str) -> str:
    """`written` with what it lacks of `definition`, keeping its comments and order."""
    document = YAML().load(written)
    wanted = definition.model_dump(exclude_defaults=True)
    for section in ("details", "intents"):
        for name, entry in wanted.get(section, {}).items():
            document.setdefault(section, {}).setdefault(name, entry)
    document.setdefault("training", {}).update(definition.training.model_dump())
    return _dump(document, "rt")


def _dump(document: object, style: str) -> str:
    yaml = YAML(typ=style)
    yaml.default_flow_style = False
    yaml.width = 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    text = io.StringIO()
    yaml.dump(document, text)
    return text.getvalue()


def _read(path: Path, shape: TypeAdapter[Shape], style: str) -> Shape:
    try:
        return shape.validate_python(YAML(typ=style).load(path))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        raise InvalidInput(f"{path}, line {mark.line + 1}: {getattr(error, 'problem', '')}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "no such setting"
        elif fault["type"] == "string_type" and isinstance(fault["input"], dict):
            cause = "text with a colon or braces needs quotation marks"
        line = _line(YAML().load(path), fault["loc"])
        raise InvalidInput(f"{path}, line {line}: {place + ': ' if place else ''}{cause}.") from None


def _line(node: Any, place: Sequence[str | int]) -> int:
    line = 0
    for step in place:
        if step not in (getattr(getattr(node, "lc", None), "data", None) or {}):
            break
        line, node = node.lc.data[step][0], node[step]
    return line + 1
