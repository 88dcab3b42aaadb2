"""`sangdam triage`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from app.cli.options import BotOption, SheetOption, TextColumnOption

_MOST_LISTED = 8


def triage(
    file: Annotated[Path, Argument(help="Messages, as CSV, TSV, XLSX, JSON or JSON Lines.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write. Its ending chooses the format.")],
    bot: BotOption = None,
    text_column: TextColumnOption = None,
    sheet: SheetOption = None,
) -> None:
    """Add intent, team and priority to every row of a file."""
    from rich.console import Console
    from rich.progress import track

    from app.cli.triage_rows import COLUMNS, UNREAD, triaged
    from app.conversation.responder import open_responder
    from app.files.columns import Columns
    from app.files.messages import message_texts
    from app.files.reading import read_table
    from app.files.writing import check_output, write_table
    from app.settings import Settings
    from sangdam.runtime import Runtime

    limit = Settings().max_message_characters
    columns = Columns(text=text_column or (), sheet=sheet)
    table = read_table(file, sheet, columns.named)
    check_output(out, table)
    texts, taken = message_texts(table, columns)
    print(f"{table.name}: {len(texts):,} rows, with the message in {' and '.join(taken)}.")
    for note in table.notes:
        print(note)

    work = triaged(
        open_responder(bot, Runtime()), texts, limit, nested=out.suffix.lower().startswith(".json")
    )
    rows = list(track(work, "Triaging", len(texts), console=Console(stderr=True), transient=True))
    added = write_table(out, table, {name: [row[name] for row in rows] for name in COLUMNS})

    print(f"Wrote {len(rows):,} rows to {out}, adding {', '.join(added)}.")
    for name in ("action", "priority", "team", "intent"):
        counts = Counter(row[name] or "unsure" for row in rows).most_common()
        print(f"  {name:<9} {_listed(f'{value} {count:,}' for value, count in counts)}")
    for reason, cause in UNREAD.items():
        if origins := [table.origin(index) for index, row in enumerate(rows) if row["reason"] == reason]:
            print(f"Kept and left to a person, as {cause.format(limit=limit)}: {_listed(origins)}.")


def _listed(items: Iterable[str]) -> str:
    every = list(items)
    rest = len(every) - _MOST_LISTED
    return ", ".join(every[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
