"""Turn a table's rows into labelled messages, and account for each row that gives none."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.bot.dataset import Dataset
from app.files import names
from app.files.cells import Cell, plain, prose
from app.files.columns import Columns
from app.files.layout import Layout, find_layout
from app.files.messages import filled, message_texts
from app.files.table import Table, extent
from sangdam.errors import InvalidInput

_TOTALS = {"total", "totals", "grandtotal", "sum", "합계", "총계"}
_NO_TEAM = "No Group"  # Freshdesk's blank


class Row(NamedTuple):
    text: str
    label: str  # empty in an FAQ sheet
    answer: str
    team: str
    origin: str


def labelled_rows(table: Table, columns: Columns, dataset: Dataset) -> list[Row]:
    """What was taken and what was skipped are written in `dataset`."""
    texts, text_columns = message_texts(table, columns)
    layout = find_layout(table, columns, text_columns)

    def column(name: str | None, read: Callable[[Cell], str]) -> list[str]:
        return list(map(read, table.fields[name])) if name else [""] * len(texts)

    labels = column(layout.label, _label)
    _refuse_lost_merges(table, layout, labels, texts)
    answers = column(layout.answer, lambda cell: prose(cell, links=True))
    teams = ["" if team == _NO_TEAM else team for team in column(layout.team, _label)]
    rows = []
    for index, row in enumerate(
        map(Row, texts, labels, answers, teams, map(table.origin, range(len(texts))))
    ):
        if fault := _fault(table, index, row, layout):
            dataset.skipped.setdefault(fault, []).append(row.origin)
        else:
            rows.append(row)
    for number, title in enumerate(table.above, 1):
        if extent(title):
            dataset.skipped.setdefault("above the header", []).append(f"{table.name} row {number}")
    dataset.taken.append(" ".join([*_account(table, text_columns, layout, len(rows)), *table.notes]))
    return rows


def _label(cell: Cell) -> str:
    return " ".join(plain(cell).split())


def _fault(table: Table, index: int, row: Row, layout: Layout) -> str | None:
    if index in table.surplus:
        return "more cells than the header has (is a comma not quoted?)"
    if not row.text:
        return "no message" if any(map(plain, table.rows[index])) else "empty row"
    if _repeats_header(table, index, row, layout):
        return "repeats the header"
    if not layout.label:
        return None if row.answer else "no answer"
    if not row.label:
        return "no label"
    if isinstance(tags := table.fields[layout.label][index], list) and len(tags) > 1:
        return "several labels"
    if index == len(table.rows) - 1 and names.squeezed(row.text) in _TOTALS and row.label[0].isdigit():
        return "a total"
    return None


def _repeats_header(table: Table, index: int, row: Row, layout: Layout) -> bool:
    if (row.label or row.answer).casefold() != (layout.label or layout.answer or "").casefold():
        return False
    cells = zip(table.rows[index], table.header or table.columns, strict=False)
    return all(plain(cell).casefold() == plain(title).casefold() for cell, title in cells)


def _refuse_lost_merges(table: Table, layout: Layout, labels: list[str], texts: list[str]) -> None:
    """Saved as CSV, a merged cell keeps its value on its first row only. Unlabelled rows look the same."""
    labels = [label for label, text in zip(labels, texts, strict=True) if text]
    given = list(filter(None, labels))
    if table.records is None and 1 < len(set(given)) == len(given) <= len(labels) / 2 and labels[0]:
        raise InvalidInput(
            f"In {table.name}, each {layout.label} is written once with blanks below it, as merged cells are "
            "when saved as CSV. Use the workbook with its merged cells, or fill the labels down."
        )


def _account(table: Table, text: list[str], layout: Layout, count: int) -> Iterator[str]:
    roles = {"message": " + ".join(text), "label": layout.label, "answer": layout.answer, "team": layout.team}
    sources = ", ".join(f"{role} from {name}" for role, name in roles.items() if name)
    yield f"{table.name}: {count:,} of {len(table.rows):,} rows; {sources}."
    rest = [name for name in table.fields if name not in (*text, *roles.values())]
    if not layout.label:
        yield "Read as an FAQ: each distinct answer is an intent."
    elif rivals := filled(table, names.fitting(names.LABEL, rest)):
        yield f"To label by {' or '.join(rivals)} instead, use --label-column."
    if rivals := filled(table, names.fitting(names.BODY, rest)):
        yield f"To read {' or '.join(rivals)} as well, name each column with --text-column."
    elif text == names.fitting(names.SUBJECT, text):
        yield "No message body was taken, only subjects, which are shorter than what customers type."
    if not layout.answer and (replies := filled(table, names.fitting(names.REPLY, rest))):
        yield (
            f"{replies[0]} was not taken, as it may hold replies to single customers; "
            "if every customer may see them, name it with --answer-column."
        )
