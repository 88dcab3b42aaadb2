"""`sangdam erase`."""

import math
from contextlib import closing
from typing import Annotated

from typer import Option

from sangdam.errors import InvalidInput


def erase(
    conversation: Annotated[str | None, Option(metavar="ID", help="This one conversation.")] = None,
    customer: Annotated[str | None, Option(metavar="ID", help="Every conversation of this customer.")] = None,
    traces: Annotated[
        bool, Option("--traces", help="Rewrite the database to clear what erasures left. Chat waits for it.")
    ] = False,
) -> None:
    """Erase a conversation or a customer for good, attachments included. The server may keep running."""
    from app.settings import Settings
    from app.storage.database import Database
    from app.storage.erasure import Eraser

    if bool(conversation) + bool(customer) + traces != 1:
        raise InvalidInput("Give one of --conversation ID, --customer ID and --traces.")
    with closing(Database(Settings())) as database:
        if traces:
            if not database.wipe(rewrite_up_to=math.inf):
                raise InvalidInput(
                    "Traces may be left. On SQLite, close what else is using the database, make room on the "
                    "disk and try again. On PostgreSQL, run VACUUM FULL."
                )
            print("The database's files hold no trace of what was erased.")
            return
        eraser = Eraser(database)
        erased = eraser.customer(customer) if customer else eraser.conversation(conversation or "")
    print(f"Erased {erased.conversations} conversation{'' if erased.conversations == 1 else 's'}.")
    if not erased.wiped:
        print("Traces may be left in the database's files. At a quiet hour, run `sangdam erase --traces`.")
