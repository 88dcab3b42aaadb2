"""The bot's stored versions, and which is active. A version is never changed once it is stored."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.errors import Conflict, NotFound
from app.storage.database import Database
from app.storage.tables import BotStateRow, VersionRow

FORMAT = 1  # of an archive


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> BotStateRow:
        """One small row, cheap enough to read every second."""
        with self._database.reading() as session:
            return bot_state(session)

    def active(self) -> int:
        if history := self.state().history:
            return history[-1]
        raise NotFound("No version of the bot is stored yet. `sangdam serve` stores the first.")

    def previous(self) -> int:
        return _previous(self.state())

    def newest_first(self) -> Sequence[VersionRow]:
        with self._database.reading() as session:
            return session.scalars(select(VersionRow).order_by(VersionRow.number.desc())).all()

    def get(self, number: int) -> VersionRow:
        with self._database.reading() as session:
            return _usable(session, number)

    def archive(self, number: int) -> bytes:
        with self._database.reading() as session:
            return _usable(session, number).archive

    def add(self, archive: bytes, **columns: Any) -> int:
        """The new version is not active."""
        with self._database.writing() as session:
            bot_state(session, lock=True)
            return _insert(session, archive, columns)

    def add_folder(self, source: str, archive: bytes, headline: str) -> int:
        """Active at once. Of replicas that start together with the same folder, one stores it."""
        with self._database.writing() as session:
            state = bot_state(session, lock=True)
            if state.source != source:
                number = _insert(session, archive, {"origin": "folder", "headline": headline})
                state.source, state.history = source, [*state.history, number]
            return state.history[-1]

    def activate(self, number: int) -> None:
        with self._database.writing() as session:
            state = bot_state(session, lock=True)
            if state.history[-1:] != [_usable(session, number).number]:
                state.history = [*state.history, number]

    def roll_back(self) -> int:
        """Undoes the latest switch, so each further call goes one further back."""
        with self._database.writing() as session:
            state = bot_state(session, lock=True)
            number = _usable(session, _previous(state)).number
            state.history = state.history[:-1]
            return number


def bot_state(session: Session, lock: bool = False) -> BotStateRow:
    return session.get_one(BotStateRow, 1, with_for_update=lock or None)


def _previous(state: BotStateRow) -> int:
    if len(state.history) < 2:
        raise Conflict("There is no earlier version to roll back to.")
    return state.history[-2]


def _insert(session: Session, archive: bytes, columns: dict[str, Any]) -> int:
    number = (session.scalar(select(func.max(VersionRow.number))) or 0) + 1
    checksum = hashlib.sha256(archive).hexdigest()
    session.add(VersionRow(number=number, format=FORMAT, archive=archive, checksum=checksum, **columns))
    return number


def _usable(session: Session, number: int) -> VersionRow:
    version = session.get(VersionRow, number)
    if version is None:
        raise NotFound(f"The bot has no version {number}. `sangdam bot versions` lists them.")
    if version.format > FORMAT:
        raise Conflict(f"Version {number} of the bot was written by a newer Sangdam. Upgrade.")
    return version
