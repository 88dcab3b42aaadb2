import pytest
from playwright.sync_api import expect

from sangdam.errors import Busy

pytestmark = pytest.mark.browser


def test_message_written_offline_survives_a_reload_and_is_sent_on_retry(chat, shop):
    chat.say("Hello")
    chat.page.context.set_offline(True)
    chat.send("Where is my parcel?")
    expect(chat.announced.last).to_contain_text("Not sent")

    chat.page.context.set_offline(False)
    chat.page.reload()
    expect(chat.sent).to_have_text(["Hello", "Where is my parcel?"])
    chat.button("Try again").click()

    expect(chat.replies).to_have_count(2)
    expect(chat.button("Try again")).to_have_count(0)
    assert shop.stored() == [["Hello", "Where is my parcel?"]]


def test_first_message_whose_response_was_lost_is_answered_once(chat, bot, shop):
    def deliver_but_lose_the_response(route):
        route.fetch(url=route.request.url.replace("shop.test", "127.0.0.1"))
        route.fulfill(status=502, body="<h1>Bad gateway</h1>")

    assert not chat.page.evaluate("isSecureContext")
    chat.page.route("**/v1/chat", deliver_but_lose_the_response, times=1)
    chat.send("Cancel my order")
    chat.button("Try again").click()

    expect(chat.replies).to_have_text(["Noted."])
    assert shop.stored() == [["Cancel my order"]]
    assert len(bot.heard) == 1


@pytest.mark.parametrize("reloads", [False, True])
def test_reply_that_fails_midway_is_taken_down_and_can_be_asked_for_again(chat, bot, shop, reloads):
    bot.will_fail(Busy("Too many stories at once."), pieces=["Once upon"])
    chat.send("Tell a story")
    expect(chat.page.get_by_text("Too many stories at once.")).to_be_visible()
    expect(chat.replies).to_have_count(0)
    if reloads:
        with chat.page.expect_request_finished(lambda request: "/v1/conversations/" in request.url):
            chat.page.reload()
    chat.button("Try again").click()

    expect(chat.replies).to_have_text(["Noted."])
    expect(chat.sent).to_have_text(["Tell a story"])
    assert shop.stored() == [["Tell a story"]]


def test_refused_message_goes_back_into_the_box_with_its_file(chat, shop, photo):
    chat.page.set_input_files("[type=file]", photo | {"buffer": bytes(200_000)})
    chat.send("Here is the damage")
    expect(chat.page.get_by_role("log")).to_contain_text("too large")
    expect(chat.button("Try again")).to_have_count(0)
    chat.button("Edit").click()

    expect(chat.box).to_have_value("Here is the damage")
    expect(chat.page.locator("form figure")).to_have_text(photo["name"])
    expect(chat.sent).to_have_count(0)
    assert shop.stored() == []


@pytest.mark.parametrize("reloads", [False, True])
def test_deleted_conversation_starts_afresh(chat, shop, reloads):
    chat.say("Hello")
    shop.delete_conversations()
    if reloads:
        chat.page.reload()
    chat.say("Still there?")

    expect(chat.page.locator(".notice")).to_have_text(
        "Your earlier conversation is no longer available, so this is a new one."
    )
    assert shop.stored() == [["Still there?"]]


def test_history_that_fails_to_load_is_kept_and_arrives_later(chat):
    chat.say("Hello")
    chat.page.route("**/v1/conversations/*", lambda route: route.abort(), times=1)
    chat.page.reload()

    expect(chat.page.get_by_text("could not be loaded")).to_be_visible()
    expect(chat.sent).to_have_text(["Hello"])
    expect(chat.page.get_by_text("could not be loaded")).to_have_count(0)


def test_chat_works_where_the_browser_refuses_storage(chat, shop):
    refuse = (
        "Object.defineProperty(window, '{}', {{get() {{ throw new DOMException('', 'SecurityError') }}}});"
    )
    chat.page.add_init_script(refuse.format("localStorage") + refuse.format("sessionStorage"))
    chat.page.reload()
    chat.say("one")
    chat.say("two")

    assert shop.stored() == [["one", "two"]]
