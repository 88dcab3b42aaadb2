from playwright.sync_api import expect

from app.settings import Settings
from app.storage.staff import Staff
from app.storage.tables import ConversationRow

PASSWORD = "a password of the tests"
MARKUP = "<img src=x onerror=alert(1)>"


def test_the_lead_reads_exports_and_narrows_the_figures(chat, bot, shop):
    bot.will_hand_off()
    chat.say("A person, please")
    with shop._database.writing() as session:
        session.query(ConversationRow).one().intent = MARKUP
    Staff(shop._database, Settings()).add("jun", "admin", PASSWORD)
    page = chat.page
    page.goto(f"{shop.url}/desk/dashboard")
    page.locator("#name").fill("jun")
    page.locator("#password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Dashboard").click()

    expect(page.locator(".share")).to_have_text(["0%", "0%", "0%", "100%", "0%"])
    expect(page.get_by_role("region", name="How this is counted")).to_contain_text("last 30 min")
    expect(page.get_by_role("row", name="Still waiting").get_by_role("cell").first).to_have_text("1")
    by_intent = page.get_by_role("row", name=MARKUP)
    expect(by_intent.get_by_role("cell")).to_have_text(["1", "0", "0", "0", "1", "0"])
    expect(page.locator(".columns rect.handed_off")).to_be_visible()
    page.get_by_text("Show as a table").click()
    expect(page.get_by_role("region", name="Conversations a day").get_by_role("rowheader")).to_have_count(30)

    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert ",handed_off," in download.value.path().read_text("utf-8-sig")

    chat.button("한국어").click()
    expect(page.get_by_role("heading", name="집계 방법")).to_be_visible()
    page.get_by_label("시작일").fill("2020-01-01")
    page.get_by_label("종료일").fill("2020-01-31")
    chat.button("조회").click()
    page.reload()
    expect(page.get_by_text("이 기간에 시작된 대화가 없어요.")).to_be_visible()
