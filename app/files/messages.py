"""Find a table's columns, and the customer's message in each row."""

from collections.abc import Sequence

from app.files import names
from app.files.cells import plain, prose
from app.files.columns import Columns
from app.files.table import Table
from sangdam.errors import InvalidInput

_MOST_LISTED = 60


class MissingColumn(InvalidInput):
    """The table lacks something, as the notes sheet of a workbook does. It is not ambiguous."""


def message_texts(table: Table, columns: Columns) -> tuple[list[str], list[str]]:
    """One text a row, empty where there is none, and the names of the columns that it was read from."""
    taken = [named_column(table, name, "--text-column") for name in columns.text] or _text_columns(table)
    parts = [[prose(cell) for cell in table.fields[name]] for name in taken]
    for index, count in table.surplus.items():
        # The likeliest cause of surplus cells is a comma in the message, whose rest must not go unread.
        place = table.columns.index(taken[-1])
        parts[-1][index] = ", ".join(filter(None, map(prose, table.rows[index][place : place + count + 1])))
    return parts[0] if len(parts) == 1 else [_joined(row) for row in zip(*parts, strict=True)], taken


def _text_columns(table: Table) -> list[str]:
    found = [best_column(table, role, "--text-column", "message") for role in (names.SUBJECT, names.BODY)]
    if any(found):
        return [name for name in found if name]
    if len(only := filled(table, list(table.fields))) == 1:
        return only
    raise MissingColumn(
        f"{table.name} has no column that is clearly the message. Name it with --text-column, "
        f"or add a header row if there is none. {listing(table)}"
    )


def _joined(parts: Sequence[str]) -> str:
    """Help desks make a subject of the body's first words, which need not be said twice."""
    kept = [part for part in parts if part]
    if len(kept) > 1 and kept[1].startswith(kept[0].rstrip(".…")):
        del kept[0]
    return "\n".join(kept)


def named_column(table: Table, name: str, flag: str) -> str:
    if name in table.fields:
        return name
    wanted = names.squeezed(name)
    alike = [field for field in table.fields if names.squeezed(field) == wanted]
    alike = alike or [field for field in table.fields if names.squeezed(field.rpartition(".")[2]) == wanted]
    if len(alike) != 1:
        raise MissingColumn(f"{table.name} has no column {name} for {flag}. {listing(table)}")
    return alike[0]


def best_column(
    table: Table, role: names.Role, flag: str, what: str, without: Sequence[str] = ()
) -> str | None:
    candidates = [name for name in filled(table, names.fitting(role, table.fields)) if name not in without]
    best = next(iter(names.tiers(role, candidates)), [])
    # The second column of one name was numbered, and is as likely as the first.
    best += filled(table, [f"{name} 2" for name in best if f"{name} 2" in table.fields])
    if len(best) > 1:
        raise undecided(table, best, flag, what)
    return best[0] if best else None


def undecided(table: Table, candidates: Sequence[str], flag: str, what: str) -> InvalidInput:
    return InvalidInput(
        f"In {table.name}, {' or '.join(candidates)} could be the {what}. "
        f"Choose with {flag}. {listing(table)}"
    )


def filled(table: Table, candidates: Sequence[str]) -> list[str]:
    return [name for name in candidates if any(map(plain, table.fields[name]))]


def listing(table: Table) -> str:
    shown = [name[:60] + ("" if filled(table, [name]) else " (empty)") for name in table.fields]
    return f"Its columns are: {', '.join(shown[:_MOST_LISTED])}{'…' if len(shown) > _MOST_LISTED else '.'}"
