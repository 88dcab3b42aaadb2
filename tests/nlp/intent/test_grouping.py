import numpy as np
import pytest

from nlp.intent.embedding import embed
from nlp.intent.grouping import group

WRAPPING = [f"do you offer gift wrapping for presents {when}" for when in ("today", "now", "still")]
PARKING = [f"is there any free parking near the {place}" for place in ("", "shop", "store")]
STRAY = "my cat sat on the keyboard"


def grouped(runtime, texts, confidences=None):
    vectors = embed(runtime.text_model("intent"), texts)
    return [[texts[row] for row in rows] for rows in group(vectors, confidences or [0.3] * len(texts))]


def test_like_messages_gather_and_a_stray_one_comes_last(fake_runtime):
    *together, alone = grouped(fake_runtime, [STRAY, *WRAPPING, *PARKING])
    assert sorted(map(sorted, together)) == [sorted(WRAPPING), sorted(PARKING)]
    assert alone == [STRAY]


def test_of_two_groups_the_more_doubtful_comes_first(fake_runtime):
    first, _ = grouped(fake_runtime, WRAPPING + PARKING, [0.5] * 3 + [0.1] * 3)
    assert set(first) == set(PARKING)


def test_the_most_typical_message_leads_its_group(fake_runtime):
    texts = [*PARKING[1:], PARKING[0], STRAY, *WRAPPING]
    assert PARKING[0] in [messages[0] for messages in grouped(fake_runtime, texts)]


def test_a_flood_of_one_question_stays_one_group(fake_runtime):
    flood = [f"why does the payment page show an error every single time i try, {n}" for n in range(100)]
    assert [len(messages) for messages in grouped(fake_runtime, [*flood, STRAY])] == [100, 1]


def test_no_message_one_message_and_copies_of_one(fake_runtime):
    assert group(np.empty((0, 8)), []) == []
    assert grouped(fake_runtime, [STRAY]) == [[STRAY]]
    assert grouped(fake_runtime, [STRAY] * 3) == [[STRAY] * 3]


@pytest.mark.models
def test_other_words_for_one_question_gather_in_korean_and_english(runtime):
    topics = [
        ["Is there parking at your store?", "Can I park my car at the store?"],
        ["선물 포장 되나요?", "선물용으로 포장해 주실 수 있나요?"],
        ["Are you hiring?", "Do you have any job openings?", "채용 공고 있나요?"],
        ["can i get my initials engraved", "Can you engrave my name on it?"],
        ["오늘 날씨 어때요?"],
    ]
    groups = grouped(runtime, [text for topic in topics for text in topic])
    assert sorted(map(sorted, groups)) == sorted(map(sorted, topics))
