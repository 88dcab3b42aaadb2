import pytest

from app.bot.definition import Definition
from app.conversation import cues
from app.conversation.parts import own_words
from app.conversation.rules import Rules

RULES = Rules(Definition(format=1, name="shop", intents={"any": {}}))


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        (
            "fraud",
            [
                "My card was stolen",
                "someone stole my wallet",
                "I've lost my debit card",
                "an unauthorised charge",
            ],
        ),
        (
            "fraud",
            [
                "카드를 도난당했어요",
                "카드잃어버렸어요",
                "계정이 해킹됐어요",
                "사기 당한 것 같아요",
                "is this not fraud?",
            ],
        ),
        ("legal", ["I'll sue", "you will hear from my lawyer", "고소하겠습니다", "소비자원에 신고할게요"]),
        (
            None,
            [
                "My card wasn't stolen, it just expired",
                "it's not fraud, I paid twice",
                "도용된 건 아니고 제가 샀어요",
            ],
        ),
        (
            None,
            [
                "사기 전에 물어볼게요",
                "고소한 맛인가요",
                "복사기 당일 배송되나요",
                "a gift to Sue",
                "I'm a lawyer, any suits?",
            ],
        ),
        (
            None,
            ["I lost the warranty card", "my parcel was stolen from the porch", "보증 카드를 잃어버렸어요"],
        ),
    ],
)
def test_built_in_rules(rule, texts):
    assert {text: getattr(RULES.match(text), "name", None) for text in texts} == dict.fromkeys(texts, rule)


def test_a_built_in_rule_can_be_switched_off():
    bank = Definition(format=1, name="bank", intents={"any": {}}, rules={"fraud": {"enabled": False}})
    assert Rules(bank).match("my card was stolen") is None


@pytest.mark.parametrize(
    ("wanted", "texts"),
    [
        (
            True,
            [
                "agent",
                "Talk to a person",
                "I want a real human",
                "why can't I speak with someone",
                "get me a manager",
            ],
        ),
        (
            True,
            [
                "I don't want a bot, give me a human",
                "상담원 연결",
                "사람이랑 얘기하고 싶어요",
                "상담원연결해줘",
            ],
        ),
        (
            False,
            ["I don't need to talk to an agent, just the fee", "상담원 연결은 필요 없고 배송비만 알려주세요"],
        ),
        (
            False,
            [
                "Am I talking to a human?",
                "I need someone to install it",
                "상담원 근무 시간",
                "받는 사람 바꿔주세요",
            ],
        ),
    ],
)
def test_asking_for_a_person(wanted, texts):
    found = {text: bool(cues.PERSON.search(cues.without_declined_person(text))) for text in texts}
    assert found == dict.fromkeys(texts, wanted)


@pytest.mark.parametrize(
    ("furious", "texts"),
    [
        (
            True,
            ["wtf is this", "This is ridiculous, I am fed up", "지금 장난하세요?", "진짜 최악이네 짜증나"],
        ),
        (
            False,
            [
                "This blender is awful, I want my money back",
                "useless charger",
                "URGENT!!!",
                "장난감 언제 와요",
            ],
        ),
        (False, ["조화나 생화도 파나요? 도대체 모르겠네요", "출시발표 언제예요", "단열받침 있나요"]),
    ],
)
def test_fury_is_more_than_a_complaint(furious, texts):
    assert {text: cues.sounds_furious(text) for text in texts} == dict.fromkeys(texts, furious)


@pytest.mark.parametrize(
    "mail",
    [
        "Got it.\n\n2026년 3월 2일 (월) 오후 2:10, 고객센터 <help@shop.example>님이 작성:\n> 환불해 주세요",
        "Got it.\r\n\r\nOn Mon, 2 Mar 2026, Shop <help@shop.example>\r\nwrote:\r\n> refund me\r\n",
        "On Mon, 2 Mar 2026, Shop wrote:\n> refund me\n\nGot it.",
        "Got it.\n-----Original Message-----\nrefund me",
        "Got it.\n\nFrom: Shop\nSent: Monday\n\nrefund me",
        "Got it.\n-- \nRefund department",
        "Got it.\n\nSent from my phone",
    ],
)
def test_quoted_mail_and_signatures_are_not_the_customers_words(mail):
    assert own_words(mail) == "Got it."


def test_a_message_that_is_all_quotation_is_kept():
    assert own_words("> where is my order") == "> where is my order"
