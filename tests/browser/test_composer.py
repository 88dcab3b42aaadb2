import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

TRANSFER = """([name, type, bytes, texts]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name, {type}));
    for (const [format, text] of Object.entries(texts)) transfer.setData(format, text);
    return transfer;
}"""
PASTE = """(box, clipboardData) =>
    box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))"""


class InputMethod:
    def __init__(self, page):
        self._devtools = page.context.new_cdp_session(page)

    def compose(self, text):
        end = len(text)
        self._devtools.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": end, "selectionEnd": end}
        )

    def commit(self, text):
        self._devtools.send("Input.insertText", {"text": text})

    def take_enter(self, key="Enter"):
        event = {"type": "rawKeyDown", "key": key, "code": "Enter", "windowsVirtualKeyCode": 229}
        self._devtools.send("Input.dispatchKeyEvent", event)

    def type_leaving_the_last_open(self, text):
        for syllable in text[:-1]:
            self.compose(syllable)
            self.commit(syllable)
        self.compose(text[-1])


def transfer(page, file, texts=None):
    return page.evaluate_handle(TRANSFER, [file["name"], file["mimeType"], list(file["buffer"]), texts or {}])


@pytest.mark.parametrize(
    ("key", "commits", "repeats"),
    [("Enter", True, True), ("Process", True, True), ("Enter", True, False), ("Enter", False, False)],
    ids=["as on macOS", "as on Windows", "key not repeated", "syllable not committed"],
)
def test_enter_during_korean_composition_sends_one_whole_message(chat, shop, key, commits, repeats):
    chat.page.clock.install(time=0)
    chat.page.clock.pause_at(60)  # a real input method takes these steps at once, and a busy test does not
    ime = InputMethod(chat.page)
    ime.type_leaving_the_last_open("환불해주세요")
    ime.take_enter(key)
    if commits:
        ime.commit("요")
    if repeats:
        chat.page.keyboard.press("Enter")
    chat.page.clock.run_for(1000)

    expect(chat.replies).to_have_count(1)
    expect(chat.sent).to_have_text(["환불해주세요"])
    expect(chat.box).to_have_value("")
    expect(chat.box).to_be_focused()
    assert shop.stored() == [["환불해주세요"]]


def test_only_a_plain_enter_on_some_text_sends(chat, shop):
    chat.send("   ")
    chat.box.clear()
    ime = InputMethod(chat.page)
    ime.compose("返金")
    ime.take_enter()  # picks the Japanese candidate
    ime.commit("返金")
    chat.page.keyboard.press("Shift+Enter")
    chat.page.keyboard.type("please", delay=20)
    chat.page.keyboard.press("Enter")

    expect(chat.replies).to_have_count(1)
    assert shop.stored() == [["返金\nplease"]]


def test_photo_is_previewed_sent_without_text_and_shown_after_a_reload(chat, bot, photo):
    with chat.page.expect_file_chooser() as chooser:
        chat.button("Attach a file").click()
    chooser.value.set_files(photo)
    expect(chat.page.locator("form img")).to_have_js_property("naturalWidth", 40)
    chat.button("Send").click()

    expect(chat.replies).to_have_count(1)
    expect(chat.page.locator("form img")).to_have_count(0)
    assert (bot.heard[0].text, bot.heard[0].attachment.name) == ("", "찻잔.png")

    chat.page.reload()
    expect(chat.page.locator(".customer img")).to_have_js_property("naturalWidth", 40)


def test_dropped_file_goes_with_the_text(chat, bot):
    dragged = {"dataTransfer": transfer(chat.page, {"name": "game.sgf", "mimeType": "", "buffer": b"(;)"})}
    chat.page.dispatch_event("main", "dragenter", dragged)
    expect(chat.page.get_by_text("Drop a file")).to_be_visible()
    chat.page.dispatch_event("main", "drop", dragged)
    expect(chat.page.get_by_text("Drop a file")).to_be_hidden()
    chat.say("What move?")

    expect(chat.page.get_by_role("log")).to_contain_text("game.sgf")
    assert (bot.heard[0].text, bot.heard[0].attachment.content) == ("What move?", b"(;)")


def test_pasted_photo_is_attached_and_can_be_removed_but_pasted_cells_are_text(chat, bot, photo):
    chat.box.evaluate(PASTE, transfer(chat.page, photo))
    expect(chat.page.locator("form img")).to_be_visible()
    chat.button("Remove the attachment").click()

    cells = {"text/plain": "A-20391", "text/html": "<td>A-20391</td>"}
    pasted_as_usual = chat.box.evaluate(PASTE, transfer(chat.page, photo, cells))
    chat.say("No photo")

    assert pasted_as_usual
    assert bot.heard[0].attachment is None
