"""Languages as people name them, and as a text shows them."""

import re
import unicodedata

from lingua import Language

from nlp.language import detect, name_of

UNKNOWN = "und"  # ISO 639's code for a language that could not be told

_ENGLISH = {language.iso_code_639_1.name.lower(): language.name.title() for language in Language.all()}
_CODES = {
    **{name.lower(): code for code, name in _ENGLISH.items()},
    **{name_of(code, "ko"): code for code in _ENGLISH if name_of(code, "ko") != code},
    **{"deutsch": "de", "독어": "de", "독일말": "de", "français": "fr", "francais": "fr", "불어": "fr"},
    **{"한글": "ko", "한국말": "ko", "우리말": "ko", "영문": "en", "일어": "ja", "일본말": "ja"},
    **{"mandarin": "zh", "중국말": "zh", "norwegian": "no", "터키어": "tr"},
}
NAME = "|".join(sorted(_CODES, key=lambda name: (-len(name), name)))  # for regular expressions
_NAMED = re.compile(rf"\b(?:{NAME})(?![a-z])", re.IGNORECASE)
_TAG = re.compile(r"([a-z]{2})(?:[-_]\w+)*")


def code_of(name: str) -> str | None:
    """`German`, `독일어`, `DE` and `de-AT` are all `de`."""
    name = name.strip().lower()
    tag = _TAG.fullmatch(name)
    return _CODES.get(name) or (tag[1] if tag else None)


def named_in(text: str) -> str | None:
    """The last language that the text names."""
    return next(map(code_of, reversed(_NAMED.findall(text))), None)


def spoken_name(code: str, language: str) -> str:
    if code == UNKNOWN:
        return "알 수 없는 언어" if language == "ko" else "an unrecognised language"
    name = name_of(code, language)
    return _ENGLISH.get(code, code) if name == code else name


def language_of(text: str, assumed: str = "en") -> str:
    """Text too short to tell is in the `assumed` language, unless its letters rule out English."""
    found = detect(text, assumed)
    if found != "en":
        return found
    letters = [letter for letter in unicodedata.normalize("NFKC", text) if letter.isalpha()]
    foreign = sum(not letter.isascii() for letter in letters)
    doubtful = 2 * foreign > len(letters) or foreign >= max(3, len(letters) / 20)
    return detect(text, UNKNOWN) if doubtful else found
