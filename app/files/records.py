"""JSON and JSON Lines, told apart by their content: Zendesk saves one object a line as `.json`."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from app.files.cells import Cell, decoded
from app.files.table import Table, from_grid
from sangdam.errors import InvalidInput

_NEXT_VALUE = re.compile(r"[^\s,]")
# Lists of objects that belong to one ticket, and so do not make it a wrapper.
_PARTS = {"custom_fields", "fields", "comments", "conversations", "attachments", "entities"}


def read_records(path: Path, named: Sequence[str]) -> list[Table]:
    """The lists in a wrapper such as {"tickets": [...], "users": [...]} are its sheets."""
    try:
        values = list(_values(decoded(path)))
        lists = dict(_wrapped_lists(values[0])) if len(values) == 1 else {}
    except ValueError as error:
        raise InvalidInput(f"{path.name} is not valid JSON or JSON Lines. {error}.") from None
    except RecursionError:
        raise InvalidInput(f"{path.name} is nested too deeply to be a list of messages.") from None
    if lists:
        return [replace(_table(path, items, named), sheet=name) for name, items in lists.items()]
    return [_table(path, values[0] if len(values) == 1 and isinstance(values[0], list) else values, named)]


def _values(text: str) -> Iterator[Cell]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _wrapped_lists(value: Cell, prefix: str = "") -> Iterator[tuple[str, list[Cell]]]:
    for key, inner in value.items() if isinstance(value, dict) else ():
        if isinstance(inner, list) and key not in _PARTS and any(isinstance(item, dict) for item in inner):
            yield f"{prefix}{key}", inner
        yield from _wrapped_lists(inner, f"{prefix}{key}.")


def _table(path: Path, items: list[Cell], named: Sequence[str]) -> Table:
    if all(isinstance(item, list) for item in items):
        return from_grid(path, items, named)
    records = [item if isinstance(item, dict) else {"text": item} for item in items]
    columns = list(dict.fromkeys(key for record in records for key in record))
    rows = [[record.get(column) for column in columns] for record in records]
    return Table(path, columns, rows, records=records)
