"""What a shop sets in bot.yml: hours, limits on answering, and actions against its own service."""

import json
import logging
import threading
import time
from contextlib import suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from app.bot.bot import open_bot
from app.bot.folder import read_definition
from app.bot.hours import OfficeHours
from app.conversation.responder import Responder
from sangdam.errors import InvalidInput

BOT = """\
format: 1
name: Test shop
details:
  order_id: {pattern: '(?<=#)\\S+', ask: {en: "Which order?"}}
intents:
  fee: {answer: {en: Delivery is free., ko: 무료입니다.}}
  hello: {small_talk: true, answer: {en: Hello!}}
  track:
    needs: [order_id]
    team: orders
    answer: {en: "{order_id} is {result.state}: {result.items.0.note}"}
    action:
      url: ADDRESS/orders/{order_id}?id={order_id}
      headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
      timeout: 5
      words: {state: {sent: {en: on its way}}}
      not_found: {en: "No order {order_id}."}
"""
EXAMPLES = "fee: [delivery fee, 배송비 알려주세요]\nhello: [good morning]\ntrack: [where is my parcel]\n"
HOURS = "office_hours:\n  time_zone: Asia/Seoul\n  open:\n    mon-fri: 09:00-18:00\n"


def order(note="a mug", state="sent"):
    return json.dumps({"state": state, "items": [{"note": note}]})


class Service(BaseHTTPRequestHandler):
    def do_GET(self):
        shop = self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        shop.calls.append((self.path, self.headers["Authorization"], sent and json.loads(sent)))
        self.send_response(shop.status)
        self.send_header("Content-Type", shop.kind)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with suppress(ConnectionError):
            for _ in range(shop.dawdles):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(shop.body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def shop(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "secret")
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as shop:
        vars(shop).update(calls=[], status=200, kind="application/json", body=order(), dawdles=0)
        shop.address = f"http://127.0.0.1:{shop.server_port}"
        threading.Thread(target=shop.serve_forever, args=[0.01]).start()
        yield shop
        shop.shutdown()


@pytest.fixture
def define(tmp_path, shop):
    def define(more="", edit=("", "")):
        written = (BOT + more).replace(*edit).replace("ADDRESS", shop.address)
        (tmp_path / "bot.yml").write_text(written, encoding="utf-8")
        return read_definition(tmp_path)

    return define


@pytest.fixture
def bot(define, tmp_path, fake_runtime):
    def bot(more="", edit=("", ""), now="2027-01-04T10:00+09:00"):
        define(more, edit)
        (tmp_path / "examples.yml").write_text(EXAMPLES, encoding="utf-8")
        return Responder(open_bot(tmp_path, fake_runtime), fake_runtime, lambda: datetime.fromisoformat(now))

    return bot


@pytest.fixture
def track(bot, chat_with):
    def track(number="A1", **options):
        say = chat_with(bot(**options))
        assert say("where is my parcel").texts == ["Which order?"]
        return say(f"#{number}")

    return track


def test_an_answer_is_worded_from_the_shops_response(track, shop, monkeypatch, caplog):
    monkeypatch.setenv("HTTP_PROXY", shop.address)  # through a proxy, the path would be a whole address
    caplog.set_level(logging.INFO)
    done = track("A1&b=?")
    assert (done.texts, done.progress) == (["A1&b=? is on its way: a mug"], "answered")
    assert shop.calls == [("/orders/A1%26b%3D%3F?id=A1%26b%3D%3F", "Bearer secret", b"")]
    assert "A1" not in caplog.text


def test_a_post_sends_the_details_as_json(track, shop):
    track('A"1', edit=("timeout: 5", "method: POST"))
    assert shop.calls[0][2] == {"order_id": 'A"1'}


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (order("{order_id} paid with 4111 1111 1111 1111"), "{order_id} paid with **** **** **** ****"),
        (order(12.5).replace("12.5", "12.50"), "12.50"),
    ],
)
def test_what_comes_back_is_masked_and_otherwise_unchanged(track, shop, body, shown):
    shop.body = body
    assert track().texts == [f"A1 is on its way: {shown}"]


@pytest.mark.parametrize("number", ["..", ".", "../a", "a\\b"])
def test_a_detail_cannot_change_the_path(track, shop, number):
    assert (track(number).reason, shop.calls) == ("action_failed", [])


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 500},
        {"status": 302},
        {"status": 404, "kind": "text/html"},
        {"body": "<p>Down for repairs"},
        {"body": "[" * 100_000},
        {"body": order() + " " * 2**20},
        {"body": '{"state": "sent", "items": []}'},
        {"body": order(None)},
        {"body": order("\ud800")},
        {"body": order(state="lost")},
    ],
)
def test_a_failure_hands_off_and_invents_nothing(track, shop, fault):
    vars(shop).update(fault)
    done = track()
    assert (done.action, done.reason, done.team, len(shop.calls)) == ("handoff", "action_failed", "orders", 1)
    assert done.texts[:-1] == ["Sorry, I couldn't look that up just now."]


def test_the_deadline_covers_a_response_that_trickles_in(track, shop):
    shop.dawdles = 40
    assert track(edit=("timeout: 5", "timeout: 0.3")).reason == "action_failed"


def test_a_missing_secret_is_named_in_the_log_and_nothing_is_sent(track, shop, monkeypatch, caplog):
    monkeypatch.delenv("SHOP_TOKEN")
    assert (track().reason, shop.calls) == ("action_failed", [])
    assert "SHOP_TOKEN" in caplog.text


def test_a_mistyped_number_can_be_corrected(bot, chat_with, shop):
    say = chat_with(bot())
    say("where is my parcel")
    shop.status = 404
    unknown = say("#A9")
    assert (unknown.texts, unknown.action, unknown.progress) == (["No order A9."], "clarify", "unanswered")
    assert say("where is my parcel").texts == ["Which order?"]
    shop.status = 200
    assert say("#A1").texts == ["A1 is on its way: a mug"]


def test_triage_calls_no_action(bot, shop):
    [route] = bot().triage(["where is my parcel #A1"])
    assert (route.intent, route.action, shop.calls) == ("track", "answer", [])


@pytest.mark.parametrize(
    ("text", "drafts"),
    [
        ("배송비 알려주세요", ["무료입니다."]),
        ("good morning", ["Hello!"]),
        ("where is my parcel", ["Which order?"]),
        ("where is my parcel #A1", []),
        ("zebra crossing", []),
    ],
)
def test_in_suggest_only_mode_the_customer_gets_only_the_notice(bot, chat_with, shop, text, drafts):
    done = chat_with(bot("suggest_only: true\n"))(text)
    assert (done.reason, done.drafts, done.progress) == ("suggest_only", drafts, "unanswered")
    assert (len(done.texts), list(done.data), shop.calls) == (1, ["handoff"], [])


def test_an_intent_that_the_bot_may_not_answer_is_labelled_and_handed_off(bot, chat_with, shop):
    say = chat_with(bot("may_answer: [fee]\n"))
    assert say("good morning").texts == ["Hello!"]
    done = say("delivery fee and where is my parcel")
    assert (done.reason, done.intent, done.team) == ("not_allowed", "track", "orders")
    assert done.texts[:-1] == ["Delivery is free."]
    assert (say("where is my parcel #A1").reason, shop.calls) == ("not_allowed", [])


def test_after_hours_the_notice_says_when_the_team_is_back(bot, chat_with):
    assert "back_at" not in chat_with(bot(HOURS))("a person please").data["handoff"]
    away = bot(HOURS, now="2027-01-01T09:00+00:00")
    done = chat_with(away)("a person please")
    assert "away until Monday 4 January at 09:00 (Asia/Seoul)" in done.texts[0]
    assert done.data["handoff"]["back_at"] == "2027-01-04T09:00:00+09:00"
    assert "1월 4일(월) 09:00" in chat_with(away)("상담원 연결").texts[0]


@pytest.mark.parametrize(
    ("now", "back"),
    [
        ("2027-03-22T09:00Z", None),
        ("2027-03-22T12:00Z", "2027-03-22T13:00Z"),
        ("2027-03-23T18:00Z", "2027-03-25T09:00Z"),  # Wednesday is closed
        ("2027-03-27T01:59Z", None),  # Friday's night shift
        ("2027-03-27T02:00Z", "2027-03-29T08:00Z"),  # the clocks go forward on Sunday
    ],
)
def test_when_the_team_is_back(now, back):
    week = {"mon-thu": "9:00-12:00, 13:00-18:00", "fri": "22:00-02:00"}
    hours = OfficeHours(time_zone="Europe/London", open=week, closed=["2027-03-24"])
    assert hours.back_at(datetime.fromisoformat(now)) == (back and datetime.fromisoformat(back))


@pytest.mark.parametrize(
    ("more", "edit", "message"),
    [
        ("origins:\n  - https://a.example\n  - '*'\n", ("", ""), "line 20: .*no path or"),
        ("may_answer:\n  - fee\n  - fees\n", ("", ""), "line 20: .*fees is not under intents"),
        ("suggest_only: maybe\n", ("", ""), "line 18: suggest_only"),
        (HOURS, ("Asia/Seoul", "Seoul"), "line 19: .*not a time zone"),
        (HOURS, ("mon-fri", "weekdays"), "line 21: .*such as mon-fri"),
        (HOURS, ("18:00", "6pm"), "line 21: .*24-hour times"),
        (HOURS + "  closed: [2027-02-30]\n", ("", ""), "line 22: .*not a date"),
        ("", ("ADDRESS", "https://{order_id}.example"), "line 13: .*host and port in full"),
        ("", ("ADDRESS", "https://shop.example:{order_id}"), "line 13: .*host and port in full"),
        ("", ("ADDRESS", "ftp://shop.example"), "line 13: .*an address such as"),
        ("", ("?id={order_id}", "?id={email}"), "line 13: .*not among this intent's needs"),
        ("", ("${SHOP_TOKEN}", "$SHOP_TOKEN"), "line 14: .*environment variable"),
        ("", ("result.state", "state"), "line 11: .*written as {result.name}"),
        ("", ("Delivery is free.", '"{result.fee}"'), "line 6: .*needs an action"),
    ],
)
def test_a_mistake_is_reported_with_its_line(define, more, edit, message):
    with pytest.raises(InvalidInput, match=message):
        define(more, edit)


def test_origins_are_kept_as_a_browser_sends_them(define):
    written = "origins: ['HTTPS://Shop.example:443/', 'http://localhost:3000']\n"
    assert define(written).origins == ["https://shop.example", "http://localhost:3000"]
