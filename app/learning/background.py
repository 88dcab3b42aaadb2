"""Retrain in a child process, which takes its memory with it and yields the cores to requests."""

import json
import os
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread

from app.errors import Unavailable, cause_of
from app.settings import Settings
from app.storage.training_runs import SILENCE_SECONDS, TrainingRuns
from sangdam.errors import SangdamError
from sangdam.settings import RuntimeSettings

Job = Callable[[str], object]  # retrains in the name of that member of staff


def start(job: Job, author: str, runs: TrainingRuns) -> None:
    """Returns at once. How the run ends is stored."""
    run = runs.begin()
    ended: Future[str | None] = Future()

    def work() -> None:
        ended.set_result(_failure_of(lambda: job(author)))

    def watch() -> None:
        while wait([ended], timeout=SILENCE_SECONDS / 10).not_done:
            with suppress(Unavailable):
                runs.report_alive(run)
        runs.end(run, ended.result())

    for target in (work, watch):
        Thread(target=target, name="retraining", daemon=True).start()


def retrain_in_child(settings: Settings, runtime_settings: RuntimeSettings, author: str) -> None:
    url = settings.database_url and settings.database_url.get_secret_value()
    orders = {
        "settings": {"home": str(settings.home), "database_url": url},
        "runtime": runtime_settings.model_dump(mode="json"),
        "author": author,
    }
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as child:
        assert child.stdin
        assert child.stdout
        print(json.dumps(orders), file=child.stdin, flush=True)
        failure = child.stdout.read().strip()
        child.wait()  # before its input is closed, which tells it that the server has gone
    if child.returncode:
        raise SangdamError(failure or "Training was stopped, perhaps for lack of memory.")


def _failure_of(work: Callable[[], object]) -> str | None:
    try:
        work()
    except Exception as error:
        if cause := cause_of(error):
            return cause
        traceback.print_tb(error.__traceback__)  # without its message, which may quote a customer
        return f"Training failed with {type(error).__name__}. The server's log shows where."
    return None


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _as_the_child() -> None:
    from app.learning.retraining import retrain
    from app.storage.database import Database
    from sangdam.runtime import Runtime

    orders = json.loads(sys.stdin.readline())
    Thread(target=_end_with_the_server, daemon=True).start()
    retrain(
        Database(Settings(**orders["settings"])),
        Runtime(RuntimeSettings(**orders["runtime"])),
        orders["author"],
    )


if __name__ == "__main__":
    os.nice(10)
    if why := _failure_of(_as_the_child):
        print(why)
        sys.exit(1)
