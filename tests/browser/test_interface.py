import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from app.bot.definition import Priority
from app.conversation.outcome import Reason
from app.storage.tables import Role, State

pytestmark = pytest.mark.browser

# Each visible text with its colour and the nearest background behind it.
COLOURS = """() => [...document.querySelectorAll("body *")]
    .filter((node) => node.checkVisibility() && !node.matches(".unseen, .unseen *"))
    .filter((node) => [...node.childNodes].some((child) => child instanceof Text && child.data.trim()))
    .map((node) => {
        let behind = node;
        while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
        return [node.textContent, getComputedStyle(node).color, getComputedStyle(behind).backgroundColor];
    })"""


def contrast(*colours):
    """WCAG's ratio between two colours written as rgb(R, G, B)."""

    def luminance(colour):
        channels = (int(value) / 255 for value in re.findall(r"\d+", colour))
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_language_follows_the_browser_until_it_is_switched(open_chat, bot):
    chat = open_chat(locale="ko-KR")
    expect(chat.page.locator("html")).to_have_attribute("lang", "ko")
    expect(chat.button("배송 조회")).to_be_visible()
    chat.say("ok")
    expect(chat.button("왜 이렇게 안내했나요?")).to_be_visible()

    chat.button("English").click()
    expect(chat.page.get_by_text("Welcome in!")).to_be_visible()
    expect(chat.button("Why this route?")).to_be_visible()
    chat.say("ok")
    assert [message.language for message in bot.heard] == ["ko", "en"]

    chat.page.reload()
    expect(chat.button("New conversation")).to_be_visible()


def test_both_languages_have_words_for_all_that_the_server_may_say(chat):
    english, korean = (
        chat.page.evaluate(f"import('/static/chat/words/{code}.js').then((words) => words.default)")
        for code in ["en", "ko"]
    )
    assert english.keys() == korean.keys()
    for section in ["banners", "facts", "failures", "sentiments", "skills"]:
        assert english[section].keys() == korean[section].keys()
    for section, names in {
        "reasons": Reason,
        "priorities": Priority,
        "presence": State,
        "speakers": Role,
    }.items():
        assert set(english[section]) == set(korean[section]) == set(get_args(names)) - {"note"}  # staff only


def test_keyboard_reaches_every_control_and_each_has_a_name(chat):
    expect(chat.box).to_be_focused()
    chat.button("Send").focus()
    for role, name in [
        ("textbox", "Message"),
        ("button", "Attach a file"),
        ("button", "Where is my order?"),
        ("log", "Conversation"),
        ("button", "New conversation"),
        ("button", "한국어"),
    ]:
        chat.page.keyboard.press("Shift+Tab")
        expect(chat.page.get_by_role(role, name=name)).to_be_focused()


def test_text_has_enough_contrast_in_light_and_dark(chat, bot):
    bot.will_say(
        "Which?",
        {"choices": ["This"]},
        entities=[{"label": "LOC", "start": 3, "end": 8, "text": "Busan", "score": 1}],
    )
    chat.say("To Busan")
    texts = []

    def look():
        for scheme in ["light", "dark"]:
            chat.page.emulate_media(color_scheme=scheme)
            texts.extend(chat.page.evaluate(COLOURS))

    look()
    bot.will_hand_off()
    chat.say("Help")
    chat.page.context.set_offline(True)
    chat.send("Hello?")
    expect(chat.button("Try again")).to_be_visible()
    chat.button("Why this route?").last.click()
    look()

    assert len({background for text, _, background in texts if text == "Which?"}) == 2
    assert [text for text, *colours in texts if contrast(*colours) < 4.5] == []


def test_small_phone_fits_long_words_and_follows_the_newest_reply(open_chat, bot):
    chat = open_chat(viewport={"width": 320, "height": 560}, is_mobile=True, has_touch=True)
    bot.will_say("line\n" * 40, {"choices": ["가" * 80]})
    chat.say("https://shop.example/" + "x" * 300)

    expect(chat.button("Why this route?")).to_be_in_viewport(ratio=1)
    expect(chat.button("Send")).to_be_in_viewport(ratio=1)
    expect(chat.button("New conversation")).to_be_in_viewport(ratio=1)
    assert chat.page.get_by_role("log").evaluate("(log) => log.scrollWidth") == 320
