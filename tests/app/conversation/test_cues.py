import pytest

from app.bot.definition import Definition
from app.conversation import cues
from app.conversation.confirmation import says_solved, says_unhelpful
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
        ("fraud", ["카드 분실해서 없고요 정지해주세요"]),
        ("legal", ["소송밖에 없고 답이 없네요", "I am calling my attorney", "변호사 선임하겠습니다"]),
        (None, ["a gift for my lawyer", "변호사 친구 선물이에요", "해킹 방지 케이스", "anti-fraud wallets"]),
        (None, ["카드를 도난당하지는 않았고 결제가 안 돼요"]),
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
        (
            False,
            ["Do I need a person at home to sign?", "I want customer service hours", "수령할 사람 바꿔줘"],
        ),
        (
            False,
            ["I'd rather not talk to an agent", "상담원 연결은 원하지 않아요", "상담원 연결 가능한 시간은?"],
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
        (
            False,
            ["냄비가 열 받으면 변형되나요?", "Is the LG OLED TV in? Thanks!!!", "I'm not at all furious"],
        ),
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
        "Got it.\n\n2026. 3. 2. 오후 2:10, 고객센터 <help@shop.example> 작성:\n\n환불해 주세요",
        "Got it.\n\n---------- Forwarded message ---------\nrefund me",
        "Got it.\n  > refund me",
        "Got it.\r\n\r\nKind regards,\r\nA. Customer\r\nFraud and refunds desk",
        "Got it.\n\n고객 드림\n소송팀 변호사",
        "Got it.\n\nThis email is confidential. Misuse may lead to legal action.",
    ],
)
def test_quoted_mail_and_signatures_are_not_the_customers_words(mail):
    assert own_words(mail) == "Got it."


def test_a_message_that_is_all_quotation_is_kept():
    assert own_words("> where is my order") == "> where is my order"


def test_a_postscript_below_a_signature_is_kept():
    assert "stolen" in own_words("Where is it?\nSent from my phone\nMy card was stolen")
    assert "stolen" in own_words("Where is it?\n-- \nKim\nPS my card was stolen")
    assert "stolen" in own_words("Where is it?\nRegards,\nKim\nMy card was stolen too")
    assert "도난" in own_words("어디쯤인가요\n고객 드림\n카드도 도난당했어요")


@pytest.mark.parametrize(
    ("solved", "unhelpful", "texts"),
    [
        (True, False, ["Yes, that fixed it. Thanks!", "problem solved", "that answers my question"]),
        (True, False, ["덕분에 해결됐습니다 감사합니다", "해결했어요!", "도움이 됐어요"]),
        (False, True, ["no, that didnt help", "That doesn’t answer my question", "still not working"]),
        (False, True, ["not solved", "해결 안 됐어요", "전혀 도움이 되지 않네요", "그래도 안 돼요ㅠㅠ"]),
        (False, False, ["thanks", "ok", "감사합니다", "네", "해결됐어요?", "I hope that solves it"]),
        (False, False, ["That solved it but where is my refund", "my coupon didn't work"]),
    ],
)
def test_saying_whether_an_answer_helped(solved, unhelpful, texts):
    found = {text: (says_solved(text), says_unhelpful(text)) for text in texts}
    assert found == dict.fromkeys(texts, (solved, unhelpful))


def test_praise_may_swear_but_sarcasm_excuses_no_insult():
    assert not cues.sounds_furious("fucking great shoes", delighted=True)
    assert cues.sounds_furious("thanks a lot you idiots, best service ever", delighted=True)
