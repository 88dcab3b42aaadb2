import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def entity(label, start, end, text):
    return {"label": label, "start": start, "end": end, "text": text, "score": 1}


def test_chips_send_their_text_and_go_once_used(chat, bot, shop):
    bot.will_say("Did you mean one of these?", {"choices": ["Track an order", "Cancel an order"]})
    chat.button("Where is my order?").click()
    chat.button("Cancel an order").click()

    expect(chat.replies).to_have_text(["Did you mean one of these?", "Noted."])
    expect(chat.page.get_by_role("group", name="Suggestions")).to_have_count(0)
    expect(chat.box).to_be_focused()
    assert shop.stored() == [["Where is my order?", "Cancel an order"]]


def test_reply_streams_in_and_is_announced_once_when_whole(chat, bot):
    bot.will_say("옛날 옛적에.", {"generated": True}, pieces=["옛날", " 옛적"])
    bot.may_finish.clear()
    chat.send("Tell a story")
    expect(chat.replies).to_have_text(["옛날 옛적"])
    expect(chat.announced).to_have_count(0)

    bot.may_finish.set()
    expect(chat.replies).to_have_text(["옛날 옛적에."])
    expect(chat.announced).to_have_text([re.compile("옛날 옛적에.")])
    expect(chat.page.get_by_role("log")).to_contain_text("Written by AI")
    expect(chat.page.get_by_role("log")).to_have_attribute("aria-live", "off")


def test_messages_typed_ahead_of_the_first_reply_join_one_conversation_in_order(chat, bot, shop):
    bot.may_finish.clear()
    for text in ["one", "two", "three"]:
        bot.will_say(f"got {text}")
        chat.send(text)
    bot.may_finish.set()

    expect(chat.page.locator(".turn .text")).to_have_text(
        ["one", "got one", "two", "got two", "three", "got three"]
    )
    assert shop.stored() == [["one", "two", "three"]]


def test_entity_after_an_emoji_is_highlighted_exactly(chat, bot):
    bot.will_say("확인했습니다.", entities=[entity("ORDER_ID", 7, 14, "A-20391")])
    chat.say("😡 주문번호 A-20391이요")

    assert chat.sent.locator("mark").all_text_contents() == ["A-20391"]
    expect(chat.sent).to_have_text(["😡 주문번호 A-20391이요"])


def test_card_number_is_left_neither_on_the_page_nor_in_the_browser(chat):
    chat.say("My card is 4111 1111 1111 1111")

    assert "4111 1111" not in chat.page.content()
    assert "4111 1111" not in chat.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_skills_draw_their_results_and_an_unknown_one_shows_its_text(chat, bot):
    results = {
        "sentiment": {"label": "negative", "scores": {"positive": 0.05, "neutral": 0.15, "negative": 0.8}},
        "image": {"labels": [{"label": "teapot", "score": 0.7}]},
        "entities": {"entities": [entity("LOC", 2, 4, "부산")]},
        "constructor": {"anything": 1},
    }
    for skill, result in results.items():
        bot.will_say(f"Did {skill}.", {"skill": skill, "request": {"text": "🚚 부산에서"}, "result": result})
        chat.say("Go on")

    expect(chat.page.get_by_role("listitem")).to_have_text(
        ["Negative80%", "Neutral15%", "Positive5%", "teapot70%"]
    )
    expect(chat.page.get_by_title("Place")).to_have_text("부산")
    expect(chat.page.locator(".result")).to_have_count(3)
    expect(chat.replies.last).to_have_text("Did constructor.")


def test_why_this_route_words_the_decision(chat, bot):
    bot.will_hand_off()
    chat.say("My card was stolen")
    chat.button("Why this route?").press("Enter")

    dialog = chat.page.get_by_role("dialog", name="Why this route?")
    expect(dialog).to_contain_text("matched one of the shop's rules")
    expect(dialog.get_by_role("listitem")).to_have_text(["Track an order91%", "Cancel order20%"])
    expect(dialog).to_contain_text("The line marks 55%")
    expect(dialog.get_by_role("definition")).to_have_text(
        ["English", "Neutral", "Security", "Urgent", "Fraud"]
    )

    chat.page.keyboard.press("Escape")
    expect(chat.button("Why this route?")).to_be_focused()


def test_why_this_route_lists_no_topic_when_none_came_close(chat, bot):
    bot.will_say("A teapot.", reason="skill", skill="image", ranking=[{"intent": "goodbye", "confidence": 0}])
    chat.say("?")
    chat.button("Why this route?").click()

    expect(chat.page.get_by_role("dialog")).to_contain_text("Photo recognition")
    expect(chat.page.get_by_role("dialog")).not_to_contain_text("Closest topics")


def test_markup_from_anyone_stays_text(chat, bot):
    result = {"labels": [{"label": MARKUP, "score": 1}]}
    data = {"choices": [MARKUP], "skill": "image", "result": result}
    bot.will_say(MARKUP, data, team=MARKUP, entities=[entity(MARKUP, 0, 4, MARKUP)])
    chat.say(MARKUP)
    chat.button("Why this route?").click()

    expect(chat.page.locator("img, b")).to_have_count(0)
    expect(chat.replies).to_have_text([MARKUP])
    expect(chat.page.locator("h1")).to_have_text(bot.definition.name)
    assert "stolen card" not in chat.page.content()  # a rule's pattern is the shop's secret


def test_reload_brings_back_the_conversation_and_the_draft(chat, bot, shop):
    bot.will_say("Which one?", {"choices": ["The teapot"]}, entities=[entity("ORDER_ID", 6, 13, "A-20391")])
    chat.say("Order A-20391")
    chat.box.fill("half a thou")
    chat.page.reload()

    expect(chat.replies).to_have_text(["Which one?"])
    expect(chat.sent.locator("mark")).to_have_text("A-20391")
    expect(chat.button("Why this route?")).to_be_visible()
    expect(chat.box).to_have_value("half a thou")
    expect(chat.announced).to_have_count(0)

    chat.button("The teapot").click()
    expect(chat.replies).to_have_count(2)
    assert shop.stored() == [["Order A-20391", "The teapot"]]


def test_new_conversation_leaves_behind_a_reply_still_being_written(chat, bot, shop):
    bot.will_say("Once upon a time.", pieces=["Once"])
    bot.may_finish.clear()
    chat.send("Tell a story")
    expect(chat.replies).to_have_text(["Once"])
    chat.button("New conversation").click()
    bot.may_finish.set()

    expect(chat.button("Where is my order?")).to_be_visible()
    chat.say("Hello")
    expect(chat.replies).to_have_text(["Noted."])
    assert shop.stored() == [["Tell a story"], ["Hello"]]


def test_after_a_hand_off_the_customer_waits_and_then_hears_from_a_person(chat, bot, shop):
    banner, from_agent = chat.page.locator("#banner"), chat.page.locator(".agent .text")
    bot.will_hand_off()
    chat.say("My card was stolen")
    expect(banner).to_contain_text("Our team has your messages")
    with chat.page.expect_response(lambda response: response.request.method == "POST"):
        chat.send("Hello?")

    shop.reply_as_agent("I have blocked the card.")
    expect(from_agent).to_have_text(["I have blocked the card."])
    expect(banner).to_contain_text("A support agent is handling")
    expect(chat.announced.filter(has_text="I have blocked the card.")).to_have_count(1)

    shop.reply_as_agent("Goodbye.", state="closed")
    expect(from_agent).to_have_text(["I have blocked the card.", "Goodbye."])
    expect(chat.sent).to_have_text(["My card was stolen", "Hello?"])
    expect(banner).to_contain_text("has ended")

    chat.say("One more thing")
    expect(banner).to_be_hidden()
    assert shop.stored() == [["My card was stolen", "Hello?"], ["One more thing"]]
