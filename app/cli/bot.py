"""`sangdam bot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

if TYPE_CHECKING:
    from app.storage.versions import Versions

commands = Typer(help="The stored versions of the bot that is served.", no_args_is_help=True)
_NUMBER = Argument(metavar="N", min=1, max=2**31 - 1, help="As `sangdam bot versions` lists it.")
_SWITCHED = "Version {} is active. Running servers switch to it within seconds."


@commands.command()
def versions() -> None:
    """List the versions, newest first."""
    from app.cli.printing import plain_console, print_table

    stored = _stored()
    print_table(
        plain_console(),
        f"Version {stored.active()} is active.",
        ["Version", "Made (UTC)", "From", "By", "Summary"],
        [
            (row.number, f"{row.created_at:%Y-%m-%d %H:%M}", row.origin, row.author or "", row.headline)
            for row in stored.newest_first()
        ],
    )


@commands.command()
def activate(number: Annotated[int, _NUMBER]) -> None:
    """Switch to a version."""
    _stored().activate(number)
    print(_SWITCHED.format(number))


@commands.command()
def rollback() -> None:
    """Undo the latest switch."""
    print(_SWITCHED.format(_stored().roll_back()))


@commands.command()
def export(
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    number: Annotated[int | None, _NUMBER] = None,
) -> None:
    """Write a version, by default the active one, as a folder that --bot accepts."""
    from app.learning import archive

    stored = _stored()
    number = number or stored.active()
    archive.export(stored, number, out)
    print(f"Version {number} is in {out}.")


def _stored() -> "Versions":
    from app.settings import Settings
    from app.storage.database import Database
    from app.storage.versions import Versions

    return Versions(Database(Settings()))
