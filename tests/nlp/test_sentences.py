from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.sentences import sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


def test_titles_and_addresses_end_no_sentence():
    text = " 😡 Dr. Kim is late.  Box 42 is torn. See https://shop.example/r?id=7 "
    assert sentences(text) == ["😡 Dr. Kim is late.", "Box 42 is torn.", "See https://shop.example/r?id=7"]


def test_korean_and_chinese_sentences_need_no_space_between_them():
    assert sentences("좋아요.배송도 빨라요!很好。谢谢") == ["좋아요.", "배송도 빨라요!", "很好。", "谢谢"]


def test_a_line_break_ends_a_sentence():
    assert sentences("Hello\r\n\r\nmy parcel is late\rthanks") == ["Hello", "my parcel is late", "thanks"]


def test_a_long_line_is_split_like_a_short_one():
    assert sentences("The 'blue' box is torn. " * 6000) == ["The 'blue' box is torn."] * 6000
    assert len(sentences("and on " * 3000)) == 1


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("aB가好😡.!?。\"'( \t\n\r\u2028\u00a0"), max_size=40))
def test_nothing_but_white_space_is_lost(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)
