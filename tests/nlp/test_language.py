import unicodedata

import pytest

from nlp.language import detect, name_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("hi there", "en"),
        ("Where is my parcel?", "en"),
        ("My name is 김민수 and my order is late", "en"),
        ("배송언제와요", "ko"),
        ("네", "ko"),
        ("iPhone 15 Pro 환불요", "ko"),
        ("Samsung Galaxy Buds Pro Max 교환", "ko"),
        (unicodedata.normalize("NFD", "환불해 주세요"), "ko"),
        ("退款什么时候到", "zh"),
        ("注文をキャンセルしたいです", "ja"),
        ("Wo ist mein Paket?", "de"),
        ("Où est ma commande", "fr"),
        ("Donde esta mi pedido", "es"),
        ("Dov'è il mio ordine?", "it"),
        ("Unde este comanda mea?", "ro"),
        ("Onde está o meu pedido?", "pt"),
        ("Waar is mijn pakket?", "nl"),
    ],
)
@pytest.mark.parametrize("fallback", ["en", "ko"])
def test_clear_text_sets_the_language(text, language, fallback):
    assert detect(text, fallback) == language


@pytest.mark.parametrize(
    "text",
    [
        *[
            "ok",
            "ok ok",
            "A-20391",
            "🙂",
            "",
            "   ",
            "qwpzx vvk",
            "¯\\_(ツ)_/¯",
            "Galaxy Buds Pro",
            "Las Vegas",
        ],
        *["my.name@the-shop.example", "https://shop.example/where/is/my/order"],
    ],
)
@pytest.mark.parametrize("fallback", ["en", "ko", "de"])
def test_unclear_text_keeps_the_language_of_the_conversation(text, fallback):
    assert detect(text, fallback) == fallback


@pytest.mark.parametrize(
    "text",
    ["cancel order", "promo code invalid", "agent please", "no refund", "die cast car", "a la carte menu"],
)
def test_short_english_stays_english(text):
    assert detect(text) == "en"


def test_a_few_kanji_stay_japanese_in_a_japanese_chat():
    assert detect("注文確認", "ja") == "ja"


def test_a_long_message_is_judged_by_both_ends():
    assert detect("0123456789" * 15_000 + " 카드를 도난당했어요") == "ko"


def test_languages_are_named_in_english_or_korean():
    assert [name_of("de", "ko"), name_of("de", "en"), name_of("de", "fr")] == ["독일어", "German", "German"]
    assert name_of("xx", "ko") == "xx"
