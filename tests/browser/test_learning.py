"""The learning page on the real back end, with a small bot whose encoder only matches words."""

from functools import partial
from itertools import product
from threading import Thread
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from app.bot.folder import examples_text
from app.learning.live import take_in
from app.learning.loop import Learning
from app.learning.retraining import retrain
from app.settings import Settings
from app.storage.conversations import Conversations
from app.storage.database import Database
from app.storage.staff import Staff
from app.storage.versions import Versions
from app.web.factory import create_app
from nlp.intent.example import Example

pytestmark = pytest.mark.browser

PASSWORD = "a password of the tests"
DEFINITION = """\
format: 1
name: Tea shop
skills: []
intents:
  refund: {title: {en: Get a refund, ko: 환불 받기}, answer: {en: Refunds take three days.}}
  hours: {title: {en: Opening hours, ko: 영업 시간}, answer: {en: We open at nine.}}
  brewing: {title: {en: How to brew, ko: 우리는 법}, answer: {en: Steep it for two minutes.}}
"""
TOPICS = {"refund": "refund money back", "hours": "opening hours weekday", "brewing": "steep green leaves"}
ASKING = "could you do gift wrapping with a red ribbon and paper for"
WRAPPING = [f"{ASKING} {whom}" for whom in ("mum", "dad", "granny", "him", "her", "them", "us")]
MARKUP = "<img src=x onerror=alert(1)> & <b>bold</b>"


@pytest.fixture
def shop(tmp_path, fake_runtime):
    folder = tmp_path / "tea"
    folder.mkdir()
    (folder / "bot.yml").write_text(DEFINITION, encoding="utf-8")
    wordings = product(TOPICS, ("my", "the", "about", "need"), ("please", "today", "now"))
    examples = [Example(f"{first} {TOPICS[name]} {last}", name) for name, first, last in wordings]
    (folder / "examples.yml").write_text(examples_text(examples))

    settings = Settings(home=tmp_path, database_url=None)
    database = Database(settings)
    Staff(database, settings).add("jun", "admin", PASSWORD)
    take_in(folder, Versions(database), fake_runtime)
    learning = Learning(database, fake_runtime, partial(retrain, database, fake_runtime))
    app = create_app(learning.bot.responder, Conversations(database), settings, learning)

    def reply_to(text):
        return app.test_client().post("/v1/chat", json={"text": text}).json["replies"][0]["text"]

    for text in [*WRAPPING, MARKUP]:
        reply_to(text)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
    yield SimpleNamespace(url=f"http://shop.test:{server.port}", reply_to=reply_to)
    server.shutdown()
    database.close()


@pytest.fixture
def page(chat, shop):
    page = chat.page
    page.goto(f"{shop.url}/desk/learning")
    page.get_by_label("Name").fill("jun")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Learning").click()
    expect(page.locator(".group")).to_have_count(2)
    return page


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_an_admin_teaches_a_new_intent_switches_to_it_and_rolls_back(page, shop):
    group, dialog = page.locator(".group").first, page.get_by_role("dialog")
    group.get_by_label(WRAPPING[0]).uncheck()
    press(group, "New intent")
    english, korean = (dialog.get_by_role("group", name=name) for name in ("English", "한국어"))
    english.get_by_label("Title").fill("Gift wrapping")
    expect(dialog.get_by_label("Name in bot.yml")).to_have_value("gift_wrapping")
    press(dialog, "Make the intent")
    expect(dialog.get_by_role("alert")).to_contain_text("a title and an answer")
    english.get_by_label("Answer").fill("Wrapping is free.")
    korean.get_by_label("Title").fill("선물 포장")
    korean.get_by_label("Answer").fill("포장은 무료예요.")
    dialog.get_by_label("Name in bot.yml").fill("refund")
    press(dialog, "Make the intent")
    expect(dialog.get_by_role("alert")).to_contain_text("is taken")
    dialog.get_by_label("Name in bot.yml").fill("gift_wrap")
    press(dialog, "Make the intent")
    expect(page.locator("#pending")).to_contain_text("6 labels and 1 new intent")

    expect(group.get_by_role("listitem")).to_have_text([WRAPPING[0]])
    group.get_by_role("combobox").select_option(label="Gift wrapping")
    press(group, "Label")
    expect(page.locator("#pending")).to_contain_text("7 labels")

    press(page, "Retrain")
    versions, serving = page.locator(".version"), page.locator(".version:has(header .tag) h2")
    expect(versions).to_have_count(2)
    expect(versions.first.locator("tbody").first).to_contain_text("New labels (7)Right07+7")
    assert shop.reply_to(f"{ASKING} friends") != "Wrapping is free."

    press(versions.first, "Switch to this version")
    expect(serving).to_have_text("Version 2")
    assert shop.reply_to(f"{ASKING} friends") == "Wrapping is free."
    with page.expect_download() as download:
        versions.first.get_by_role("link", name="Export").click()
    with ZipFile(download.value.path()) as folder:
        assert "포장은 무료예요." in folder.read("bot.yml").decode()

    press(page, "Roll back to version 1")
    expect(serving).to_have_text("Version 1")
    assert shop.reply_to(f"{ASKING} friends") != "Wrapping is free."


def test_labelling_in_korean_empties_the_queue_and_markup_stays_text(page, shop):
    press(page, "한국어")
    groups = page.locator(".group")
    expect(groups.last.get_by_role("listitem")).to_have_text([MARKUP])
    groups.last.get_by_role("checkbox").uncheck()
    expect(groups.last.get_by_role("button", name="상담 범위 밖")).to_be_disabled()
    groups.last.get_by_role("checkbox").check()
    press(groups.last, "상담 범위 밖")
    expect(groups).to_have_count(1)
    press(groups, "상담 범위 밖")
    expect(page.locator("#pending")).to_contain_text("분류 8건")

    shop.reply_to("money back for broken cups")
    page.reload()
    groups.get_by_role("button", name="환불 받기").dblclick()
    expect(page.locator("#pending")).to_contain_text("분류 9건")
    expect(page.locator("#unanswered")).to_contain_text("분류할 메시지가 없어요")
