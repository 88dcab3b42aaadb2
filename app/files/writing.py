"""Write a table again with columns added, losing nothing of the user's."""

import csv
import datetime
import json
import math
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from app.files import names
from app.files.cells import Cell, as_text, valid_unicode
from app.files.table import Table
from sangdam.errors import InvalidInput

Added = Mapping[str, Sequence[Cell]]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"-+|[+-]?[\d.,]+(?:[eE][+-]?\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS, _EXCEL_DIGITS = 1_048_576, 16_384, 32_767, 15
_EXCEL_FORMATS = {
    int: "0",  # the general format shows a long id as 1.2E+12
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def check_output(path: Path, table: Table | None = None) -> None:
    """Refuse before the work starts what would fail after it. Given the table, also check that it fits."""
    if path.suffix.lower() not in _WRITERS:
        raise InvalidInput(f"Cannot write {path.name}. End its name with one of {', '.join(_WRITERS)}.")
    if not path.parent.is_dir():
        raise InvalidInput(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InvalidInput(f"Cannot write {path}: it is a folder, or its folder is read-only.")
    if table and path.exists() and table.path.exists() and path.samefile(table.path):
        raise InvalidInput(f"{path.name} is the file being read. Write to another, so that it stays whole.")
    if table and path.suffix.lower() == ".xlsx":
        _check_fits_excel(table)


def write_table(path: Path, table: Table, added: Added) -> list[str]:
    """Gives the added columns' names: `priority` becomes `sangdam_priority` if the user has a priority."""
    check_output(path, table)
    renamed: dict[str, Sequence[Cell]] = {}
    for name, cells in added.items():
        taken = [*table.columns, *renamed]
        renamed[name if names.unused(name, taken) == name else names.unused(f"sangdam_{name}", taken)] = cells
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".sangdam-") as folder:
            draft = Path(folder) / path.name
            _WRITERS[path.suffix.lower()](draft, table, renamed)
            draft.replace(path)
    except (OSError, FileCreateError) as error:
        raise InvalidInput(f"Cannot write {path}: {error}. If it is open in Excel, close it.") from None
    return list(renamed)


def _check_fits_excel(table: Table) -> None:
    instead = "Write .csv or .json instead."
    if len(table.above) + len(table.rows) >= _EXCEL_ROWS or len(table.columns) >= _EXCEL_COLUMNS:
        raise InvalidInput(f"{table.name} has more rows or columns than an Excel sheet holds. {instead}")
    for index, row in enumerate(table.rows):
        if any(len(as_text(cell)) > _EXCEL_CHARACTERS for cell in row):
            raise InvalidInput(
                f"{table.origin(index)} has a cell over Excel's {_EXCEL_CHARACTERS:,} characters. {instead}"
            )


def _grid(table: Table, added: Added) -> Iterator[list[Cell]]:
    yield from table.above
    header = (table.header or [])[: len(table.columns)]
    yield [*header, *table.columns[len(header) :], *added]
    for row, *cells in zip(table.rows, *added.values(), strict=True):
        yield [*row, *cells]


def _write_delimited(path: Path, table: Table, added: Added, separator: str) -> None:
    # Without the byte-order mark, Excel reads Korean in the computer's own code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(map(inert, row) for row in _grid(table, added))


def inert(cell: Cell) -> str:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe leads it."""
    text = as_text(cell)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _write_json(path: Path, table: Table, added: Added, lines: bool) -> None:
    records = table.records or (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    encoded = (
        encode(record | dict(zip(added, cells, strict=True)))
        for record, *cells in zip(records, *added.values(), strict=True)
    )
    text = "\n".join(encoded) + "\n" if lines else "[\n" + ",\n".join(encoded) + "\n]\n"
    # Half an emoji goes back to the escape that it came as.
    path.write_text(text, encoding="utf-8", errors="backslashreplace")


def _write_workbook(path: Path, table: Table, added: Added) -> None:
    with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(len(table.above) + 1, 0)
        sheet.set_column(0, len(table.columns) + len(added) - 1, 20)
        formats = {kind: workbook.add_format({"num_format": code}) for kind, code in _EXCEL_FORMATS.items()}
        for y, row in enumerate(_grid(table, added)):
            for x, cell in enumerate(row):
                if _excel_holds(cell):
                    sheet.write(y, x, cell, formats.get(type(cell)))
                elif (text := valid_unicode(as_text(cell))).startswith("<r>") and text.endswith("</r>"):
                    # write_string would take this for XML of its own.
                    sheet.write_rich_string(y, x, text[0], text[1], text[2:])
                elif text:
                    sheet.write_string(y, x, text)


def _excel_holds(cell: Cell) -> bool:
    """Whether Excel has a type other than text that keeps this value exactly."""
    if isinstance(cell, int):
        return abs(cell) < 10**_EXCEL_DIGITS
    return math.isfinite(cell) if isinstance(cell, float) else type(cell) in _EXCEL_FORMATS


_WRITERS: dict[str, Callable[[Path, Table, Added], None]] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".xlsx": _write_workbook,
    ".json": partial(_write_json, lines=False),
    ".jsonl": partial(_write_json, lines=True),
}
