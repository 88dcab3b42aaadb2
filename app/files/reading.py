"""Open a file of rows, whatever its format."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from app.files import names
from app.files.delimited import read_delimited
from app.files.records import read_records
from app.files.table import Table
from app.files.workbook import read_workbook
from sangdam.errors import InvalidInput

_WORKBOOKS = {".xlsx", ".xlsm", ".xls"}
_RECORDS = {".json", ".jsonl", ".ndjson"}
_DELIMITED = {".csv", ".tsv", ".txt", ""}


def read_table(path: Path, sheet: str | None = None, named: Sequence[str] = ()) -> Table:
    """The one sheet of messages. `named` (`Columns.named`) helps to find a header of unusual names."""
    tables = read_tables(path, sheet, named)
    likely = [table for table in tables if _has_messages(table, named)] or tables
    if len(likely) > 1:
        raise InvalidInput(f"{path.name} has several sheets. Choose one with --sheet: {_sheets(likely)}.")
    return likely[0]


def read_tables(path: Path, sheet: str | None = None, named: Sequence[str] = ()) -> list[Table]:
    """Every visible sheet that has rows, or the one asked for."""
    suffix = path.suffix.lower()
    with readable(path):
        if suffix in _WORKBOOKS or (suffix in _DELIMITED and zipfile.is_zipfile(path)):
            tables = read_workbook(path, named, hidden=sheet is not None)
        elif suffix in _RECORDS:
            tables = read_records(path, named)
        elif suffix in _DELIMITED:
            tables = [read_delimited(path, named)]
        else:
            raise InvalidInput(f"{path.name} is not a CSV, TSV, XLSX, JSON or JSON Lines file.")
    if sheet is not None and any(table.sheet for table in tables):
        tables = [_named_sheet(path, tables, sheet)]
    tables = [table for table in tables if table.rows]
    if not tables:
        raise InvalidInput(f"{path.name} has no rows of messages{f' on sheet {sheet}' if sheet else ''}.")
    if len(tables) == 1 and sheet is None:
        tables[0].sheet = None
    return tables


@contextmanager
def readable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def _named_sheet(path: Path, tables: list[Table], sheet: str) -> Table:
    alike = [table for table in tables if names.squeezed(table.sheet or "") == names.squeezed(sheet)]
    if not alike:
        raise InvalidInput(f"{path.name} has no sheet {sheet}. For --sheet, it has: {_sheets(tables)}.")
    return next((table for table in alike if table.sheet == sheet), alike[0])


def _has_messages(table: Table, named: Sequence[str]) -> bool:
    role = [set(map(names.squeezed, named))] if named else names.BODY + names.SUBJECT
    return bool(names.fitting(role, table.columns))


def _sheets(tables: list[Table]) -> str:
    return ", ".join(table.sheet or "" for table in tables)
