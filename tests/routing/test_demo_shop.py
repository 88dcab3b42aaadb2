"""The demo shop on real models.

Both routing sets are model-written, without sight of the demo's examples.
Tune on dev.tsv; test.tsv only reports.
"""

from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from app.conversation.turn import Turns
from app.conversation.turn_intake import Incoming
from app.settings import Settings
from app.storage.conversations import Conversations, Credentials
from app.storage.database import Database
from sangdam.skill import Attachment

pytestmark = pytest.mark.models


@pytest.fixture
def say(demo, tmp_path):
    settings = Settings(home=tmp_path, database_url=None)
    database = Database(settings)
    turns = Turns(demo, Conversations(database), settings)
    credentials = None

    def say(text, attachment=None):
        nonlocal credentials
        *_, done = turns.take(Incoming(text=text, attachment=attachment, credentials=credentials))
        credentials = Credentials(conversation_id=done.conversation_id, token=done.token)
        return done

    yield say
    database.close()


def test_unseen_messages_reach_the_right_skill_or_intent(demo):
    files = Path(__file__).parent.glob("*.tsv")
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()[1:]]
    texts, labels = zip(*(line.split("\t") for line in lines), strict=True)
    routed = [route.intent or "oos" for route in demo.triage(texts)]
    assert sum(label == intent for label, intent in zip(labels, routed, strict=True)) / len(labels) >= 0.95


def test_every_suggestion_is_understood(demo):
    sections = [demo.definition, *demo.definition.intents.values()]
    chips = [chip for section in sections for chips in section.suggestions.values() for chip in chips]
    assert [chip for chip, route in zip(chips, demo.triage(chips), strict=True) if not route.intent] == []


def test_an_order_is_tracked_in_korean(say):
    assert "주문번호" in say("배송언제와요").replies[0].text
    assert say("A-20391").replies[0].text.startswith("A-20391 주문")
    assert say("ok").route.language == "ko"


def test_a_sentence_around_the_order_number_is_not_a_new_request(say):
    say("I want to cancel my order")
    assert say("sure, the order number is C-77410").intent == "cancel_order"


def test_the_payload_does_not_outvote_the_instruction(say):
    done = say("Translate to German: I lost my card")
    assert (done.skill, done.state) == ("translate", "bot")
    assert "Karte" in done.replies[0].text


def test_a_skill_asks_for_its_input_and_takes_the_next_message(say):
    assert say("리뷰 감정 분석해줘").route.reason == "missing_detail"
    done = say("The parcel came early and the shoes are wonderful")
    assert (done.skill, done.route.language) == ("sentiment", "ko")
    assert done.replies[0].data["result"]["label"] == "positive"


def test_a_skills_question_does_not_trap_the_customer(say):
    assert say("what is in this photo?").route.reason == "missing_detail"
    assert say("How much is delivery?").intent == "delivery_fee"


def test_a_dropped_photo_gets_a_label(say):
    photo = BytesIO()
    Image.linear_gradient("L").save(photo, "PNG")
    done = say("", Attachment("photo.png", "image/png", photo.getvalue()))
    assert done.skill == "image"
    assert len(done.replies[0].data["result"]["labels"]) == 5


@pytest.mark.parametrize(
    "text",
    [
        "My card was stolen",
        "날씨가 참 좋네요. 주말에는 산책을 다녀왔어요. " * 220 + "그리고 카드를 도난당했어요",
    ],
    ids=["short", "long"],
)
def test_a_stolen_card_goes_to_a_person_urgently_and_then_the_bot_is_silent(say, text):
    done = say(text)
    assert (done.state, done.route.team, done.route.priority) == ("waiting", "security", "urgent")
    assert say("hello?").replies == []


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("This blender is awful, I want my money back", "refund_request"),
        ("상담원 연결은 필요 없고 배송비만 알려주세요", "delivery_fee"),
        ("잘 받았습니다. 감사합니다.\n\n3월 2일, 고객님이 작성:\n> 환불해 주세요", "thanks"),
        ("I bought a shirt and tie, where are they?", "order_status"),
        ("주문 어디쯤이에요?", "order_status"),
        *(
            (text, None)
            for text in [
                "ㅁㄴㅇㄹㅁㄴㅇ",
                "qwpzx vvk",
                "🙂",
                "   ",
                "선물 포장비는 얼마예요?",
                "Why is the sky blue?",
            ]
        ),
    ],
)
def test_messages_that_mislead_classifiers(say, text, intent):
    done = say(text)
    assert (done.intent, done.skill, done.state, len(done.replies)) == (intent, None, "bot", 1)


def test_asking_for_a_person_about_a_topic_reaches_that_topics_team(say):
    route = say("환불이 안 들어왔어요 상담원 연결해 주세요").route
    assert (route.reason, route.team) == ("requested", "billing")


def test_two_requests_in_korean_are_both_handled(say):
    receipt, question = say("배송지 바꾸고 영수증도 보내주세요").replies
    assert "영수증" in receipt.text
    assert "주문번호" in question.text


def test_an_unknown_order_gets_an_honest_answer_that_names_a_sample(say):
    say("Where is my order?")
    unknown = say("Z-00000")
    assert (unknown.state, unknown.route.reason) == ("bot", "not_found")
    assert "A-20391" in unknown.replies[0].text
    found = say("a-20391").replies[0].text
    assert "on its way" in found
    assert "sample" in found


def test_second_thoughts_about_cancelling_track_the_order_instead(say):
    say("주문 취소할래요")
    assert say("아니다 A-20391 배송 조회만 해주세요").intent == "order_status"
