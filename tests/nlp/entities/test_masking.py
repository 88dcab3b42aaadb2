import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.entities.masking import find_private_numbers, mask

CARDS = [
    "4111111111111111",
    "4111 1111 1111 1111",
    "5500-0000-0000-0004",
    "4111.1111.1111.1111",
    "4111 - 1111 - 1111 - 1111",
    "4111\u00a01111–1111 1111",
    "4111 1111\n1111 1111",
    "４１１１－１１１１－１１１１－１１１１",
    "3782 822463 10005",
    "378282246310005",
    "4111 1111 1111 1112",
    "1234-5678-9012-3456",
    "4111 1111 1111 111",
]
RESIDENT_NUMBERS = [
    "900101-1234567",
    "9001011234567",
    "900101 2234567",
    "900101 - 1234567",
    "90.01.01-1234567",
    "210315-4999999",
    "850720-5123456",
    "９００１０１－１２３４５６７",
]


def stars(number):
    return re.sub(r"\d", "*", number)


@pytest.mark.parametrize("number", CARDS + RESIDENT_NUMBERS)
@pytest.mark.parametrize(
    "sentence", ["{}", "😡 it is {}.", "번호는{}이고요", "{} 12/27", "010-0000-1234\n({})"]
)
def test_a_private_number_is_masked_however_it_is_written(number, sentence):
    assert mask(sentence.format(number)) == sentence.format(stars(number))


@pytest.mark.parametrize(
    ("number", "label"),
    [*((card, "CARD") for card in CARDS), *((number, "RESIDENT_NUMBER") for number in RESIDENT_NUMBERS)],
)
def test_a_number_is_found_before_and_after_masking(number, label):
    for text in (f"it is {number}.", mask(f"it is {number}.")):
        found = [(entity.label, entity.start, entity.end) for entity in find_private_numbers(text)]
        assert found == [(label, 6, 6 + len(number))]


@pytest.mark.parametrize(
    "text",
    [
        "A-20391",
        "폰은010-0000-1234예요",
        "+82 10 0000 1234",
        "1588-0000 1577-0000",
        "2024011512345678",
        "2024-0115-1234-5678",
        "order 112-1234567-1234567",
        "order number: 1234-5678-9012-3456",
        "주문번호는 2401151234567이에요",
        "운송장 6012011234567",
        "6890-1234-5678",
        "9400 1000 0000 0000 0000 00",
        "1Z999AA10123456784",
        "8801043014809",
        "1200\n3400\n5600\n7800",
        "901301-1234567",
    ],
)
def test_order_tracking_and_phone_numbers_are_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("lead", "number"), [("my card number is ", "4111111111111112"), ("주민등록번호: ", "901301-1234567")]
)
def test_a_mistyped_number_is_masked_when_the_customer_says_what_it_is(lead, number):
    assert mask(lead + number) == lead + stars(number)


def test_a_valid_card_is_masked_in_any_grouping():
    assert mask("41 11 11 11 11 11 11 11") == "** ** ** ** ** ** ** **"


def test_neighbouring_numbers_hide_no_card():
    card = "4111 1111 1111 1111"
    assert mask(f"010 0000 1234 {card} 1227") == f"010 0000 1234 {stars(card)} 1227"
    assert mask(f"{card} {card}") == stars(f"{card} {card}")
    assert mask(f"for my order {card}") == f"for my order {stars(card)}"


def test_the_end_of_a_long_message_is_masked():
    assert mask("1 " * 70_000 + "and 900101-1234567").endswith("1 and ******-*******")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*CARDS, *RESIDENT_NUMBERS, "1", "**", " ", "-", "카드", "😡"]), max_size=6))
def test_only_digits_change(pieces):
    text = "".join(pieces)
    assert all(
        new == old or (new == "*" and old.isdigit()) for old, new in zip(text, mask(text), strict=True)
    )


@pytest.mark.parametrize("words", [" is my card number", "이 제 카드 번호예요"])
def test_a_mistyped_number_is_masked_when_the_words_after_it_call_it_a_card(words):
    assert mask(f"4111111111111112{words}") == "*" * 16 + words
