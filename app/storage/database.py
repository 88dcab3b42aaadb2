"""Connections and transactions, on SQLite or PostgreSQL."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event, exc, make_url
from sqlalchemy.orm import Session

from app.errors import Unavailable
from app.settings import Settings
from sangdam.errors import InvalidInput

log = logging.getLogger(__name__)


class Database:
    """Opening one brings its schema up to date."""

    def __init__(self, settings: Settings) -> None:
        try:
            url = _url(settings)
            self._reader, self._writer = _engines(url)
        except (exc.ArgumentError, ValueError) as error:
            raise InvalidInput(
                "SANGDAM_DATABASE_URL is not valid. Write sqlite:///FILE or postgresql://USER@HOST/NAME."
            ) from error
        except ModuleNotFoundError as error:
            raise InvalidInput(f"That database needs a driver. Run `pip install {error.name}`.") from error
        try:
            self._migrate()
        except exc.DBAPIError as error:
            raise Unavailable(f"The database {url} cannot be opened: {_first_line(error)}.") from error
        except CommandError as error:
            raise Unavailable(f"The database {url} was written by a newer Sangdam. Upgrade.") from error

    def reading(self) -> AbstractContextManager[Session]:
        return _transaction(self._reader)

    def writing(self) -> AbstractContextManager[Session]:
        """What it wrote is on disk when the block ends."""
        return _transaction(self._writer)

    def wipe(self, rewrite_up_to: float) -> bool:
        """Clear SQLite's files of deleted rows, and say whether none can be left. Writers wait meanwhile.

        Deleting zeroes a row, but not a copy left behind when it once moved between pages. Only rewriting
        the file clears those, so that is done if it has at most `rewrite_up_to` bytes.
        """
        if self._writer.name != "sqlite":
            return False
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        try:
            with closing(self._writer.raw_connection()) as connection:  # as neither works in a transaction
                if rewritten := connection.execute(size).fetchone()[0] <= rewrite_up_to:
                    connection.execute("VACUUM")
                still_read = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except (sqlite3.OperationalError, exc.TimeoutError) as error:
            log.error("The database could not be wiped: %s", error)
            return False
        return rewritten and not still_read

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    def _migrate(self) -> None:
        with self._writer.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "app.storage:migrations")
            command.upgrade(config, "head")


def _url(settings: Settings) -> URL:
    if settings.database_url:
        return make_url(settings.database_url.get_secret_value())
    return URL.create("sqlite", database=str(settings.in_home("sangdam.db")))


def _engines(url: URL) -> tuple[Engine, Engine]:
    """One to read and one to write. Neither shows parameters in its errors, as those hold messages."""
    if url.get_backend_name() != "sqlite":
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True)
        return engine, engine
    if url.database in (None, "", ":memory:"):
        raise ValueError("a database in memory would lose what was acknowledged")
    # In WAL mode a transaction that reads and then writes fails at once, unless it began as a writer.
    # A single writer also avoids the race between a write and a checkpoint in SQLite before 3.51.3.
    return _sqlite(url, "BEGIN"), _sqlite(url, "BEGIN IMMEDIATE", pool_size=1, max_overflow=0)


def _sqlite(url: URL, begin: str, **pool: int) -> Engine:
    engine = create_engine(url, hide_parameters=True, **pool)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None  # the driver would begin transactions late, and its own way
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # what is deleted is overwritten with zeros

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


@contextmanager
def _transaction(engine: Engine) -> Iterator[Session]:
    try:
        with Session(engine, expire_on_commit=False) as session, session.begin():
            yield session
    except (exc.OperationalError, exc.TimeoutError) as error:
        log.error("The database failed: %s", _first_line(error))
        raise Unavailable("The database is not available. Try again shortly.") from error
    except exc.DataError as error:  # PostgreSQL cannot even look for an id with a NUL in it
        raise InvalidInput("The database cannot take that value.") from error


def _first_line(error: exc.SQLAlchemyError) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
