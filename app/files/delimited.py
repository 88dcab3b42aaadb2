"""CSV and TSV, whichever separator they really have."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from app.files.cells import decoded
from app.files.table import HEADER_WITHIN, Grid, Table, count_names, extent, find_header, from_grid
from sangdam.errors import InvalidInput

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\ud800"  # no decoded text holds it, so the commas of a single column stay in its messages
_DECLARATION = re.compile(r'"?sep=([^\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_MOST_REREADINGS = 5  # of the whole file, in search of closing quotes

csv.field_size_limit(2**31 - 1)


def read_delimited(path: Path, named: Sequence[str]) -> Table:
    lines = io.StringIO(decoded(path), newline="").readlines()
    declared = _DECLARATION.fullmatch(lines[0]) if lines else None
    if declared:
        lines[0] = ""
    separator, header = _separator(lines, declared[1] if declared else _SEPARATORS, named)
    spaced = len(header) > 1 and all(title.startswith(" ") for title in header[1:] if title)
    grid, repaired = _parse(path, lines, len(header), delimiter=separator, skipinitialspace=spaced)
    table = from_grid(path, grid[1:] if declared else grid, named)
    if len(table.columns) > len(header):
        beyond = ((index, extent(row) - len(header)) for index, row in enumerate(table.rows))
        table.surplus = {index: count for index, count in beyond if count > 0}
    if repaired:
        more = f" and {len(repaired) - 1} more" if len(repaired) > 1 else ""
        table.notes.append(f"A stray or unclosed quote was read as text on line {repaired[0]}{more}.")
    return table


def _separator(lines: list[str], candidates: str, named: Sequence[str]) -> tuple[str, list[str]]:
    """The one that yields the best header, and that header. csv.Sniffer is misled by titles and by prose."""
    best, best_score = (_NO_SEPARATOR, [""]), (0, 0, 0)
    for separator in candidates:
        top = list(islice(csv.reader(lines, delimiter=separator), HEADER_WITHIN))
        at = find_header(top, named)
        if at is not None and len(header := top[at]) > 1:
            score = count_names(header, named), sum(len(row) == len(header) for row in top), len(header)
            if score > best_score:
                best, best_score = (separator, header), score
    return best


def _parse(path: Path, lines: list[str], width: int, **dialect: Any) -> tuple[Grid, list[int]]:
    """An unclosed quote must not swallow the rows after it. Also gives the lines whose quotes were text."""
    grid: Grid = []
    repaired: list[int] = []
    done = reread = 0
    while done < len(lines):
        start = done
        reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), strict=True, **dialect)
        try:
            for row in reader:
                grid.append(row)
                done = start + reader.line_num
        except csv.Error:
            reread += start + reader.line_num - done
            row = next(csv.reader([lines[done]], quoting=csv.QUOTE_NONE, **dialect))
            done += 1
            if len(row) != width or reread > _MOST_REREADINGS * len(lines):
                raise InvalidInput(
                    f"{path.name} line {done} has a quote that is not closed, so its cells cannot be told "
                    'apart. Close it, and double any quote inside a quoted cell ("").'
                ) from None
            grid.append(row)
            repaired.append(done)
    return grid, repaired
