"""`sangdam staff`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer, prompt

from sangdam.errors import InvalidInput

if TYPE_CHECKING:
    from app.storage.staff import Staff

commands = Typer(help="The accounts of those who work at the desk.", no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME")]
FromStdin = Annotated[bool, Option("--password-stdin", help="Read the password from standard input.")]


@commands.command()
def add(
    name: Name,
    role: Annotated[Literal["agent", "admin"], Option(help="An admin also teaches and erases.")] = "agent",
    from_stdin: FromStdin = False,
) -> None:
    """Make an account."""
    with _staff() as staff:
        staff.add(name, role, _password(from_stdin))
    print(f"{name} can sign in at /desk as an {role}.")


@commands.command("list")
def list_staff() -> None:
    """Show each account and its role."""
    with _staff() as staff:
        lines = [f"{member.role}  {member.name}" for member in staff.members()]
    print("\n".join(lines) or "There are no accounts yet. Make one: sangdam staff add NAME --role admin")


@commands.command()
def password(name: Name, from_stdin: FromStdin = False) -> None:
    """Set a new password, and end that account's sessions."""
    with _staff() as staff:
        staff.set_password(name, _password(from_stdin))
    print(f"{name} has a new password, and is signed out everywhere.")


@commands.command()
def remove(name: Name) -> None:
    """Remove an account. Its open conversations wait for somebody else."""
    with _staff() as staff:
        staff.remove(name)
    print(f"{name} is removed.")


@contextmanager
def _staff() -> Iterator["Staff"]:
    from app.settings import Settings
    from app.storage.database import Database
    from app.storage.staff import Staff

    settings = Settings()
    with closing(Database(settings)) as database:
        yield Staff(database, settings)


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    if not sys.stdin.isatty():
        raise InvalidInput("There is no terminal to ask for the password. Use --password-stdin.")
    return str(prompt("Password", hide_input=True, confirmation_prompt=True))
