"""Time the dashboard and the inbox's list through the application, on a scratch database of made-up rows.

python benchmarks/dashboard_speed.py [--conversations 100000]
"""

import argparse
import random
import statistics
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from sqlalchemy import insert

from app.bot.definition import Definition
from app.settings import Settings
from app.storage.conversations import Conversations
from app.storage.database import Database
from app.storage.tables import ConversationRow, MessageRow, now
from app.web.factory import create_app

DAYS = 365
INTENTS = [f"topic_{number}" for number in range(1, 78)]
MEMORY = {"padding": "x" * 300}  # a row's width decides how many pages a scan reads


def seed(database: Database, count: int, days: int = DAYS) -> None:
    """Evenly over the days up to now, with two messages each. A quarter are handed off."""
    chance, moment = random.Random(0), now()
    conversations = [_conversation(chance, moment - timedelta(days * age / count)) for age in range(count)]
    conversations.reverse()
    messages = [
        {"conversation_id": one["id"], "number": number, "role": role, "text": "made up " * 10, "data": {}}
        for one in conversations
        for number, role in enumerate(("customer", "bot"), 1)
    ]
    with database.writing() as session:
        session.connection().execute(insert(ConversationRow), conversations)
        session.connection().execute(insert(MessageRow), messages)


def _conversation(chance: random.Random, began: datetime) -> dict[str, Any]:
    hand_off = {
        "team": chance.choice(["support", "billing", "delivery"]),
        "priority": chance.choice(["low", "normal", "high", "urgent"]),
        "reason": "requested",
        "handed_off_at": began,
        "queued_at": began,
        "first_reply_at": began + timedelta(seconds=chance.lognormvariate(5, 1)),
    }
    state = chance.choices(["bot", "closed", "waiting"], [75, 23, 2])[0]
    if state == "waiting":
        hand_off["first_reply_at"] = None
    return (dict.fromkeys(hand_off) if state == "bot" else hand_off) | {
        "id": chance.randbytes(16).hex(),
        "token_hash": chance.randbytes(32).hex(),
        "state": state,
        "memory": MEMORY,
        "last_number": 2,
        "created_at": began,
        "updated_at": began,
        "intent": chance.choice([None, *INTENTS]),
        "language": chance.choices(["ko", "en", "ja", "zh"], [70, 24, 3, 3])[0],
        "sentiment": chance.choices(["neutral", "negative", "positive"], [6, 3, 1])[0],
        "progress": chance.choices(["answered", "solved", "unanswered"], [5, 3, 2])[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    everything = f"time_zone=Asia/Seoul&start={now().date() - timedelta(DAYS + 1)}"
    paths = {
        "Dashboard, all of them": f"/v1/desk/dashboard?{everything}",
        "Dashboard, last 30 days": "/v1/desk/dashboard?time_zone=Asia/Seoul",
        "Inbox, open": "/v1/desk/conversations",
        "Inbox, closed": "/v1/desk/conversations?state=closed",
        "CSV, all of them": f"/v1/desk/dashboard.csv?{everything}",
    }
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), database_url=None, retention_days=None)
        database = Database(settings)
        seed(database, options.conversations)
        # None of these requests runs a model, so a definition is all of a bot that they need.
        definition = Definition.model_validate({"format": 1, "name": "Shop", "intents": {INTENTS[0]: {}}})
        bot = cast(Any, SimpleNamespace(definition=definition, skills={}))
        client = create_app(bot, Conversations(database), settings).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {settings.ensure_api_key()}"
        print(f"{options.conversations:,} conversations over {DAYS} days; {options.repeats} requests each")
        for name, path in paths.items():
            seconds = []
            for _ in range(options.repeats):
                began = time.perf_counter()
                response = client.get(path, buffered=True)
                seconds.append(time.perf_counter() - began)
                if response.status_code != 200:
                    raise SystemExit(f"{path}: {response.text}")
            print(f"{name:<24} median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s")
        database.close()


if __name__ == "__main__":
    main()
