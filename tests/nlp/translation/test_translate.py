from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from nlp.translation.skill import TranslateRequest, TranslateSkill
from sangdam.errors import UnsupportedLanguage
from sangdam.skill import Context


class FakeT5:
    source = "fake"

    def __init__(self, change):
        self.config = {"model_type": "t5"}
        self.change = change
        self.calls = []

    def can_read(self, text):
        return text.isascii()

    def rewrite(self, prompts):
        self.calls.append([prompt.partition(": ")[2] for prompt in prompts])
        return [self.change(sentence) for sentence in self.calls[-1]]


def bracket(sentence):
    """Marks what the model was given. The accents keep it from being English."""
    return f"⟦{sentence}⟧".translate(str.maketrans("aeiouy", "āēīōūȳ"))


def plain(response):
    return response.translation.translate(str.maketrans("āēīōūȳ", "aeiouy"))


def fake(change=bracket):
    model = FakeT5(change)
    return TranslateSkill(Context(SimpleNamespace(decoder=lambda name: model))), model


def translated(text, change=bracket, **fields):
    return fake(change)[0].run(TranslateRequest(text=text, **{"target": "de", **fields}))


def flags(response):
    return [(flag.code, flag.text) for flag in response.flags]


def test_separators_bullets_and_emoji_are_copied():
    response = translated(" Hi.  It is late.\r\n\r\n- Two shirts 😡\n1. One hat\n---\n")
    assert plain(response) == " ⟦Hi.⟧  ⟦It is late.⟧\r\n\r\n- ⟦Two shirts⟧ 😡\n1. ⟦One hat⟧\n---\n"


@pytest.mark.parametrize(
    "value",
    [
        "A-20391",
        "X1",
        "$1,299.50",
        "5:00 pm",
        "+82 10-0000-1234",
        "a.b+c@shop.example",
        "https://shop.example/r?id=7",
        "김민수",
    ],
)
def test_the_model_never_sees_what_must_not_change(value):
    skill, model = fake()
    response = skill.run(TranslateRequest(text=f"Please look at {value}, it is for you.", target="de"))
    assert model.calls == [["Please look at X1, it is for you."]]
    assert plain(response) == f"⟦Please look at {value}, it is for you.⟧"
    assert response.flags == []


def test_a_value_that_the_model_loses_is_flagged_and_shown_in_chat():
    skill, _ = fake(lambda sentence: "Die 24 Kisten sind spät.")
    request = TranslateRequest(text="The 42 boxes of A-20391 are late.", target="de")
    response = skill.run(request)
    assert flags(response) == [("value_changed", "A-20391"), ("value_changed", "42")]
    assert "A-20391" in response.translation
    assert skill.word(request, response, "ko").text.endswith("확인해 주세요: “A-20391”, “42”")


@pytest.mark.parametrize("noise", [None, "", "Ja", "la " * 50, "Je ne suis pas en mesure de vous le dire."])
def test_a_failed_sentence_is_left_and_flagged(noise):
    hard = "This one is much too hard for it."
    response = translated(f"Hello. {hard}", lambda sentence: noise if sentence == hard else "Hallo.")
    assert response.translation == f"Hallo. {hard}"
    assert flags(response) == [("untranslated", hard)]


def test_a_korean_sentence_in_an_english_text_is_left_and_flagged():
    response = translated("I need it for the party and it is not here. 보내주세요.")
    assert flags(response) == [("untranslated", "보내주세요.")]


def test_the_input_is_never_passed_off_as_a_translation():
    with pytest.raises(UnsupportedLanguage, match="unrecognised language to German"):
        translated("Di mana paket saya sekarang", lambda sentence: sentence)
    assert flags(translated("OK", lambda sentence: sentence)) == [("untranslated", "OK")]


@pytest.mark.parametrize(
    ("text", "fields", "pair"),
    [
        ("배송이 늦어요", {"target": "en"}, "Korean to English"),
        ("배송이 늦어요", {"source": "en"}, "Korean to German"),
        ("My parcel is late", {"target": "ko"}, "English to Korean"),
        ("Где моя посылка?", {}, "unrecognised language to German"),
        ("Wo ist meine Bestellung?", {}, "already in German"),
    ],
)
def test_other_pairs_are_refused_with_those_that_work(text, fields, pair):
    with pytest.raises(UnsupportedLanguage, match=pair) as refusal:
        translated(text, **fields)
    assert "English to German, English to French, English to Romanian" in refusal.value.message
    assert "영어 → 독일어, 영어 → 프랑스어, 영어 → 루마니아어" in refusal.value.korean


def test_a_language_may_be_given_as_people_write_it():
    assert {
        TranslateRequest(text="hi", target=name).target for name in ["DE", "de-AT", "German", "독일어"]
    } == {"de"}
    with pytest.raises(ValidationError, match="ISO 639-1"):
        TranslateRequest(text="hi", target="Klingon")


def test_many_texts_reach_the_model_together():
    skill, model = fake()
    responses = skill.run_many([TranslateRequest(text=text, target="fr") for text in ["Yes. No.", "", "No."]])
    assert [plain(response) for response in responses] == ["⟦Yes.⟧ ⟦No.⟧", "", "⟦No.⟧"]
    assert model.calls == [["Yes.", "No."]]


def test_a_sentence_with_no_end_is_translated_in_parts():
    skill, model = fake()
    response = skill.run(TranslateRequest(text="and it is late " * 1300, target="de"))
    assert max(map(len, model.calls[0])) <= 400
    assert plain(response).lower().count("late") == 1300


PARTS = [
    "the",
    "Box",
    "is",
    "42",
    "X2",
    "A-7",
    "😡",
    "www.a.example",
    " ",
    " ",
    " ",
    "\n",
    ". ",
    ", ",
    "- ",
    '"',
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_nothing_is_lost_around_the_model(text):
    def essence(words):
        return [character for character in words.lower() if character not in " ⟦⟧"]

    response = translated(text, source="en")
    assert essence(plain(response)) == essence(text)


@pytest.mark.models
def test_the_real_model_keeps_sentences_and_values(runtime):
    text = "Order A-20391 is late. Box 42 is torn. See https://shop.example/r?id=7"
    response = TranslateSkill(Context(runtime)).run(TranslateRequest(text=text, target="de"))
    order, box, link = response.translation.split(". ")
    assert "Bestellung A-20391" in order
    assert "42 ist" in box
    assert link.endswith(" https://shop.example/r?id=7")
    assert (response.source, response.flags, response.model) == ("en", [], "google-t5/t5-small")


@pytest.mark.models
def test_the_real_model_translates_into_all_three_languages(runtime):
    requests = [TranslateRequest(text="my parcel is late", target=target) for target in ("de", "fr", "ro")]
    responses = TranslateSkill(Context(runtime)).run_many(requests)
    for response, word in zip(responses, ["Paket", "colis", "întârzi"], strict=True):
        assert word in response.translation
        assert response.flags == []
