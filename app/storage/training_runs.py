"""One retraining at a time, across replicas. A run that stops reporting has failed."""

import secrets
import time

from app.errors import Conflict
from app.learning.shapes import TrainingState
from app.storage.database import Database
from app.storage.tables import BotStateRow
from app.storage.versions import bot_state

SILENCE_SECONDS = 60


class TrainingRuns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> TrainingState:
        with self._database.reading() as session:
            return _training(bot_state(session))

    def begin(self) -> str:
        with self._database.writing() as session:
            state = bot_state(session, lock=True)
            if _training(state).state == "running":
                raise Conflict(
                    "The bot is being retrained already. Wait for that to end.",
                    korean="이미 다시 학습하고 있습니다. 끝날 때까지 기다려 주세요.",
                )
            run = secrets.token_hex(16)
            state.run, state.run_seen_at, state.run_error = run, time.time(), None
            return run

    def report_alive(self, run: str) -> None:
        with self._database.writing() as session:
            if (state := bot_state(session, lock=True)).run == run:
                state.run_seen_at = time.time()

    def end(self, run: str, error: str | None) -> None:
        with self._database.writing() as session:
            if (state := bot_state(session, lock=True)).run == run:
                state.run, state.run_error = None, error


def _training(state: BotStateRow) -> TrainingState:
    if state.run is None:
        return TrainingState(state="failed" if state.run_error else "idle", error=state.run_error)
    if time.time() - (state.run_seen_at or 0) > SILENCE_SECONDS:
        return TrainingState(state="failed", error="The server stopped while it was training. Try again.")
    return TrainingState(state="running")
