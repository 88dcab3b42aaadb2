"""What the customer sees as a conversation passes between the bot and people."""

from playwright.sync_api import expect


def test_an_agent_takes_over_unasked_and_gives_the_conversation_back(chat, shop):
    presence, notices = chat.page.locator("#presence"), chat.page.locator("#transcript .notice")
    chat.say("Where is my order?")
    shop.as_agent("note", "A difficult one.")
    shop.as_agent("reply", "<b>Let me look.</b>")
    expect(chat.page.locator(".agent .text")).to_have_text(["<b>Let me look.</b>"])
    expect(presence).to_have_text("With a support agent")

    shop.as_agent("give_back")
    expect(notices).to_have_text(["You are back with the automated assistant."])
    expect(presence).to_have_text("Automated assistant")
    expect(chat.page.locator("#banner")).to_be_hidden()
    chat.say("Thanks")
    expect(notices).to_have_count(1)
    expect(chat.page.get_by_text("A difficult one.")).to_have_count(0)


def test_a_message_sent_just_after_the_close_goes_to_the_team(chat, shop):
    chat.say("Where is my order?")
    chat.page.route("**/v1/conversations/**", lambda look: look.abort())
    shop.reply_as_agent("Goodbye.", state="closed")
    chat.send("One more thing")
    expect(chat.page.locator("#presence")).to_have_text("Passed to our team")
    chat.page.unroute_all()
    expect(chat.page.locator(".agent .text")).to_have_text(["Goodbye."])
    assert shop.stored() == [["Where is my order?", "One more thing"]]


def test_two_tabs_show_the_same_conversation(browser, shop):
    with browser.new_context(locale="en-US") as context:
        tabs = [context.new_page() for _ in range(2)]
        for tab in tabs:
            tab.goto(shop.url)
        texts = ["Where is my order?", "And my refund?"]
        for count, (tab, text) in enumerate(zip(tabs, texts, strict=True), 1):
            tab.get_by_role("textbox").fill(text)
            tab.get_by_role("textbox").press("Enter")
            for each in reversed(tabs):
                each.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
                expect(each.locator(".customer .text")).to_have_text(texts[:count])
    assert shop.stored() == [texts]
