"""Rows under named columns, with every cell as the file held it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from app.files import names
from app.files.cells import Cell, plain

HEADER_WITHIN = 30  # rows from the top

Grid = list[list[Cell]]


@dataclass
class Table:
    path: Path
    columns: list[str]  # unique and never blank
    rows: Grid  # each as long as `columns`
    sheet: str | None = None  # where the file has several
    above: Grid = field(default_factory=list)  # title rows
    header: list[Cell] | None = None  # as written, where the file has one
    records: list[dict[str, Cell]] | None = None  # the rows as JSON gave them
    surplus: dict[int, int] = field(default_factory=dict)  # a row's index, to its cells beyond the header
    notes: list[str] = field(default_factory=list)  # what the user should know about the reading

    @property
    def name(self) -> str:
        return f"{self.path.name} sheet {self.sheet}" if self.sheet else self.path.name

    def origin(self, index: int) -> str:
        """Rows are numbered as a spreadsheet shows them."""
        return f"{self.name} row {len(self.above) + (self.header is not None) + index + 1}"

    @cached_property
    def fields(self) -> dict[str, Sequence[Cell]]:
        """Each column's cells, and those of nested JSON fields under names such as `custom_fields.360012`."""
        found: dict[str, Sequence[Cell]] = {
            name: [row[place] for row in self.rows] for place, name in enumerate(self.columns)
        }
        nested: dict[str, list[Cell]] = {}
        for index, record in enumerate(self.records or []):
            for name, value in _nested(record):
                if name not in nested:
                    nested[name] = [None] * len(self.rows)
                nested[name][index] = value
        parents = {name.partition(".")[0] for name in nested}
        return {name: cells for name, cells in found.items() if name not in parents} | nested


def _nested(record: dict[str, Cell], prefix: str = "") -> Iterator[tuple[str, Cell]]:
    for key, value in record.items():
        if key == "custom_fields" and isinstance(value, list):
            value = {each.get("id"): each.get("value") for each in value if isinstance(each, dict)}
        if isinstance(value, dict):
            yield from _nested(value, f"{prefix}{key}.")
        elif prefix:
            yield f"{prefix}{key}", value


def from_grid(path: Path, grid: Grid, named: Sequence[str]) -> Table:
    while grid and not extent(grid[-1]):
        grid.pop()
    at = find_header(grid, named)
    header, above, rows = (None, [], grid) if at is None else (grid[at], grid[:at], grid[at + 1 :])
    titles = [" ".join(plain(cell).split()) for cell in header or []]
    width = max(map(extent, [titles, *rows]))
    columns: list[str] = []
    for place, title in enumerate(_padded(titles, width), 1):
        title = title or f"column {place}"
        columns.append(names.unused(title, columns, " ") if title in columns else title)
    notes = ["No header was found, so the first row is read as a message."] if rows and at is None else []
    return Table(path, columns, [_padded(row, width) for row in rows], None, above, header, notes=notes)


def find_header(grid: Grid, named: Sequence[str]) -> int | None:
    """The row with the most column names, or else the first of full width. None for a bare list."""
    top = grid[:HEADER_WITHIN]
    extents = [extent(row) for row in top]
    if not any(extents):
        return None
    counts = [count_names(row, named) for row in top]
    if max(counts) > 1:
        return counts.index(max(counts))
    for at, count in enumerate(counts):
        # One name alone may be a value in the data, unless it opens a block of rows.
        if count and (at == 0 or extents[at - 1] < extents[at]):
            return at
    usual = Counter(filter(None, reversed(extents))).most_common(1)[0][0]
    return None if usual == 1 else next(at for at, width in enumerate(extents) if width >= usual)


def count_names(row: list[Cell], named: Sequence[str]) -> int:
    wanted = set(map(names.squeezed, named))
    titles = {cell for cell in row if isinstance(cell, str)}
    return sum(names.is_known(title) or names.squeezed(title) in wanted for title in titles)


def extent(row: list[Cell]) -> int:
    """The length without blank cells at the end."""
    length = len(row)
    while length and row[length - 1] in (None, ""):
        length -= 1
    return length


def _padded(row: list[Cell], width: int) -> list[Cell]:
    return row if len(row) == width else row[:width] + [""] * (width - len(row))
