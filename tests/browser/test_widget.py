"""The script tag, on a mock shop's site that is served at a listed origin and at another."""

import re
from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug import Request, Response
from werkzeug.serving import make_server

PAGE = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Teas</title><link rel="stylesheet" href="/shop.css"><script src="{service}/widget.js" async></script>
<h1>Teas</h1><input aria-label="Search"><a href="/cups">Cups</a>"""
CARELESS_CSS = """
* { font-size: 30px !important; margin: 9px !important; position: static !important; }
html > :not(head, body), button, iframe, dialog { display: none !important; transform: scale(3) !important; }
body { transform: translateX(0); height: 3000px; } input { width: 50%; }"""
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}


class Storefront:
    """A page of the shop's site, as a customer uses it."""

    def __init__(self, page):
        self.page = page
        self.launcher = page.locator("sangdam-chat button")
        self.frame = page.locator("iframe")
        self.chat = page.frame_locator("iframe")
        self.box = self.chat.get_by_role("textbox")
        self.console, self.requests = [], []
        page.on("console", lambda line: self.console.append(line.text))
        page.on("pageerror", lambda error: self.console.append(f"Uncaught {error}"))
        page.on("request", lambda request: self.requests.append(request.url))

    def open_and_say(self, text):
        self.launcher.click()
        expect(self.box).to_be_focused()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        expect(self.chat.locator(".why")).to_have_count(1)

    def follow_link(self):
        with self.page.expect_navigation():
            self.page.get_by_role("link").click()


@pytest.fixture
def site(shop, bot):
    """The shop's two origins. Its policy allows the service's script and frame, and nothing inline."""
    policy = (
        f"default-src 'none'; style-src 'self'; script-src {shop.url}; frame-src {shop.url}; "
        "require-trusted-types-for 'script'"
    )

    @Request.application
    def serve(request):
        if request.path == "/shop.css":
            return Response(CARELESS_CSS, mimetype="text/css")
        if request.path == "/own-frame":
            return Response(f'<iframe src="{shop.url}/widget"></iframe>', mimetype="text/html")
        headers = {"Content-Security-Policy": policy}
        return Response(PAGE.format(service=shop.url), mimetype="text/html", headers=headers)

    server = make_server("127.0.0.1", 0, serve, threaded=True)
    Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
    origins = {name: f"http://{name}.test:{server.port}" for name in ("listed", "unlisted")}
    bot.definition = bot.definition.model_copy(update={"origins": [origins["listed"]]})
    yield origins
    server.shutdown()


@pytest.fixture
def visit(browser, site):
    """A script error, or a breach of either page's policy on the listed site, fails the test."""
    visits = []

    def visit(origin="listed", path="/", **options):
        store = Storefront(browser.new_page(**{"locale": "en-US"} | options))
        visits.append((origin, store))
        store.page.goto(site[origin] + path)
        return store

    yield visit
    for origin, store in visits:
        store.page.close()
        faults = "Uncaught|Content Security Policy|Trusted" if origin == "listed" else "Uncaught"
        assert [line for line in store.console if re.search(faults, line)] == []


def test_the_chat_loads_when_first_opened_and_works_by_keyboard(visit, shop):
    store = visit(viewport={"width": 1000, "height": 800})
    keyboard = store.page.keyboard
    expect(store.launcher).to_have_accessible_name("Open the chat")
    assert store.launcher.bounding_box() == {"x": 924, "y": 724, "width": 56, "height": 56}
    assert [url for url in store.requests if url.startswith(shop.url)] == [f"{shop.url}/widget.js"]

    store.page.get_by_role("link").focus()
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(store.box).to_be_focused()
    keyboard.type("Where is my order?")
    keyboard.press("Enter")
    store.chat.locator(".why").press("Enter")
    keyboard.press("Escape")
    expect(store.chat.locator("#route")).to_be_hidden()
    expect(store.launcher).to_have_accessible_name("Close the chat")
    keyboard.press("Escape")
    expect(store.frame).to_be_hidden()
    expect(store.launcher).to_be_focused()


def test_the_conversation_follows_the_customer_and_marks_an_unread_reply(visit, shop):
    store = visit()
    store.open_and_say("Where is my order?")
    store.box.press("Escape")
    store.follow_link()
    search = store.page.get_by_label("Search")
    search.focus()
    expect(store.chat.locator(".customer .text")).to_have_count(1)
    expect(store.launcher).to_have_accessible_name("Open the chat")

    shop.reply_as_agent("It left today.", state="closed")
    expect(store.launcher).to_have_accessible_name("Open the chat (New reply)")
    expect(search).to_be_focused()
    store.follow_link()
    expect(store.launcher).to_have_class("unread")
    store.launcher.click()
    expect(store.chat.locator(".agent .text")).to_have_text(["It left today."])
    store.box.press("Escape")
    expect(store.launcher).to_have_accessible_name("Open the chat")

    store.follow_link()  # nothing more is awaited, so the chat stays unloaded
    expect(store.launcher).to_be_visible()
    expect(store.frame).to_have_count(0)


def test_the_chat_fills_a_phone_and_has_its_own_way_out(visit):
    store = visit(locale="ko-KR", **PHONE)
    expect(store.launcher).to_have_accessible_name("상담 채팅 열기")
    store.launcher.tap()
    expect(store.page.locator("dialog:modal")).to_be_visible()
    assert store.frame.bounding_box() == {"x": 0, "y": 0, **PHONE["viewport"]}
    store.chat.get_by_role("button", name="상담 채팅 닫기").tap()
    expect(store.frame).to_be_hidden()
    expect(store.launcher).to_be_focused()


def test_an_unlisted_site_gets_no_chat_and_is_told_why(visit, site, bot):
    by_hand = visit("unlisted", "/own-frame")
    assert any("frame-ancestors" in line for line in by_hand.console)
    expect(by_hand.box).to_have_count(0)

    store = visit("unlisted")
    assert any(f"does not list {site['unlisted']}" in line for line in store.console)
    expect(store.launcher).to_have_count(0)

    bot.definition = bot.definition.model_copy(update={"origins": [site["unlisted"]], "name": "Tea House"})
    store.page.reload()
    store.open_and_say("Hello")
    expect(store.chat.get_by_role("heading", level=1)).to_have_text("Tea House")
