import csv
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import StringIO
from itertools import product
from uuid import uuid4

import pytest
from sqlalchemy import update

from app.storage.tables import ConversationRow, now

DASHBOARD = "/v1/desk/dashboard"
MINUTE = timedelta(minutes=1)


@pytest.fixture
def store(database):
    """Stores a conversation that has been quiet since it began, by default two hours ago."""

    def store(began=None, **columns):
        began = began or now() - 120 * MINUTE
        usual = {"state": "bot", "created_at": began, "updated_at": began}
        with database.writing() as session:
            row = ConversationRow(id=uuid4().hex, token_hash="", memory={}, last_number=0, **usual | columns)
            session.add(row)

    return store


def exported(client, query=""):
    response = client.get(f"{DASHBOARD}.csv?{query}")
    assert response.is_streamed
    return list(csv.DictReader(StringIO(response.data.decode("utf-8-sig"), newline="")))


def test_silence_does_not_count_as_solved(desk, responder, database):
    progress = {"fee?": "answered", "that helped": "solved", "qwpzx": "unanswered", "a person": "unanswered"}
    echo = responder.respond

    def respond(message, memory):
        return replace((yield from echo(message, memory)), progress=progress[message.text])

    responder.respond = respond
    for texts in (
        3 * [["fee?", "that helped"]] + 2 * [["fee?"]] + 2 * [["qwpzx"]] + 3 * [["fee?", "a person"]]
    ):
        chat = {}
        for text in texts:
            answer = desk.visitor.post("/v1/chat", json=chat | {"text": text}).json
            chat = {name: answer[name] for name in ("conversation_id", "token")}
    assert desk.agent.get(DASHBOARD).json["counts"]["active"] == 4

    with database.writing() as session:
        session.execute(update(ConversationRow).values(updated_at=now() - 31 * MINUTE))
    shares = desk.agent.get(DASHBOARD).json["shares"]
    assert shares == {"solved": 0.3, "unconfirmed": 0.2, "abandoned": 0.2, "handed_off": 0.3, "active": 0}


def test_each_conversation_counts_once_in_every_chart_and_in_the_export(owner, store):
    progresses = ["unanswered", "answered", "solved"]
    for handed_off, progress, quiet in product([None, now()], progresses, [29, 31]):
        kind = {"intent": "refund", "language": "ko", "sentiment": "negative"} if quiet == 29 else {}
        store(handed_off_at=handed_off, progress=progress, updated_at=now() - quiet * MINUTE, **kind)
    figures = owner.get(DASHBOARD).json
    counts = {"solved": 2, "unconfirmed": 1, "abandoned": 1, "handed_off": 6, "active": 2}
    assert (figures["total"], figures["counts"]) == (12, counts)
    for chart in ("days", "intents", "languages", "sentiments"):
        assert {name: sum(group["counts"][name] for group in figures[chart]) for name in counts} == counts
    assert [(group["name"], group["total"]) for group in figures["intents"]] == [(None, 6), ("refund", 6)]
    standings = [row["standing"] for row in exported(owner)]
    assert {name: standings.count(name) for name in counts} == counts


def test_how_long_a_conversation_stays_active_is_a_setting(service, store):
    store()
    figures = service(active_minutes=180).owner.get(DASHBOARD).json
    assert (figures["active_minutes"], figures["counts"]["active"]) == (180, 1)


@pytest.mark.parametrize(
    ("zone", "totals"), [("UTC", [0, 2, 2]), ("Asia/Seoul", [0, 1, 3]), ("America/New_York", [1, 2, 1])]
)
def test_days_are_the_viewers_even_when_the_clocks_change(owner, store, zone, totals):
    # In New York, 9 March 2025 ran from 05:00 UTC to 04:00 UTC on the next day.
    for day, hour, minute in [(9, 4, 59), (9, 15, 0), (10, 3, 59), (10, 4, 0), (11, 12, 0), (7, 12, 0)]:
        store(datetime(2025, 3, day, hour, minute, tzinfo=UTC))
    days = owner.get(f"{DASHBOARD}?start=2025-03-08&end=2025-03-10&time_zone={zone}").json["days"]
    assert [day["name"] for day in days] == ["2025-03-08", "2025-03-09", "2025-03-10"]
    assert [day["total"] for day in days] == totals


def test_those_who_are_still_waiting_are_shown_beside_those_who_got_a_reply(owner, store):
    began = now() - 120 * MINUTE
    asked = {"handed_off_at": began, "queued_at": began, "reason": "requested"}
    for minutes in range(1, 11):
        store(**asked, state="closed", first_reply_at=began + minutes * MINUTE)
    for state in ("waiting", "agent", "closed"):
        store(**asked, state=state)
    waiting = owner.get(DASHBOARD).json["waiting"]
    assert waiting["replied"] == {"count": 10, "median": 300, "p90": 540, "longest": 600}
    assert (waiting["still_waiting"]["count"], waiting["never_replied"]) == (2, 1)
    assert waiting["still_waiting"]["median"] == pytest.approx(7200, abs=60)


def test_an_agent_who_steps_in_unasked_does_not_shorten_the_wait(desk):
    for text in ("hello", "a person"):
        started = desk.visitor.post("/v1/chat", json={"text": text}).json
        desk.agent.post(f"/v1/desk/conversations/{started['conversation_id']}/reply", json={"text": "Hi"})
    waiting = desk.agent.get(DASHBOARD).json["waiting"]
    assert (waiting["replied"]["count"], waiting["taken_over"]) == (1, 1)


@pytest.mark.parametrize(("query", "days"), [("start=&end=", 30), ("start=2024-01-01&end=2025-12-31", 731)])
def test_a_period_without_conversations_has_days_and_no_waits(owner, query, days):
    figures = owner.get(f"{DASHBOARD}?{query}").json
    assert (figures["total"], len(figures["days"]), figures["waiting"]["replied"]["median"]) == (
        0,
        days,
        None,
    )


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("start=2025-02-01&end=2025-01-01", "after end"),
        ("start=2020-01-01&end=2025-01-01", "731 days"),
        ("start=yesterday", "start"),
        ("end=0001-01-01", "end"),
        ("end=9999-12-31", "end"),
        *((f"time_zone={name}", "no such time zone") for name in ("Seoul", "Asia", "/UTC", "%00", "a" * 300)),
    ],
)
def test_a_wrong_period_is_told_why(owner, query, cause):
    for path in (DASHBOARD, f"{DASHBOARD}.csv"):
        response = owner.get(f"{path}?{query}")
        assert response.status_code == 422
        assert cause in response.json["error"]["message"]


def test_agents_see_the_figures_and_only_admins_export(desk):
    clients = (desk.visitor, desk.agent, desk.admin)
    assert [client.get(DASHBOARD).status_code for client in clients] == [401, 200, 200]
    assert [client.get(f"{DASHBOARD}.csv").status_code for client in clients] == [401, 403, 200]


def test_the_export_stays_text_in_a_spreadsheet_and_has_the_viewers_times(owner, store):
    store(datetime(2025, 3, 8, 15, 30, tzinfo=UTC), customer="=1+1", owner="@민아", team='a "b",\nc')
    [row] = exported(owner, "end=2025-03-09&time_zone=Asia/Seoul")
    assert (row["customer"], row["owner"], row["team"]) == ("'=1+1", "'@민아", 'a "b",\nc')
    assert row["created_at"] == "2025-03-09 00:30:00"


def test_the_export_has_each_row_once_across_its_pages(owner, store, monkeypatch):
    monkeypatch.setattr("app.dashboard.export.PAGE", 2)
    for began in 3 * [now() - MINUTE, now() - 2 * MINUTE]:
        store(began)
    ids = [row["id"] for row in exported(owner)]
    assert len(ids) == len(set(ids)) == 6
