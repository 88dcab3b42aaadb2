"""The kinds of value in `bot.yml`. Each arrives as the text that was typed."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ORIGIN = re.compile(r"(?P<scheme>https?)://(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?")
_COUNTRIES = {"kr": "ko", "jp": "ja", "cn": "zh", "us": "en", "gb": "en"}


def _is_language(code: str) -> str:
    if code.lower() in _COUNTRIES:
        raise ValueError(f"{code} is a country; its language is {_COUNTRIES[code.lower()]}")
    if not re.fullmatch("[A-Za-z]{2}", code):
        raise ValueError(
            "not a language such as en or ko. In braces, text with a comma needs quotation marks"
        )
    return code.lower()


def _by_language(texts: object) -> object:
    if isinstance(texts, str):
        raise ValueError('give it by language, as in {en: "...", ko: "..."}')
    return texts


Language = Annotated[str, AfterValidator(_is_language)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[dict[Language, Text], BeforeValidator(_by_language)]


def _compiles(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(r"in double quotation marks, \b is a backspace. Use single ones")
    try:
        matches_nothing = re.compile(pattern).fullmatch("")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if matches_nothing:
        raise ValueError("the pattern matches empty text")
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


def _is_origin(written: str) -> str:
    """As a browser sends it: in lower case, with no path and no default port."""
    found = _ORIGIN.fullmatch(written.strip().lower().removesuffix("/"))
    if not found or int(found["port"] or 0) > 65535:
        raise ValueError("give a site as in https://shop.example or http://localhost:3000, with no path or *")
    host = found["host"].encode("idna").decode()
    usual = found["port"] in (None, {"http": "80", "https": "443"}[found["scheme"]])
    return f"{found['scheme']}://{host}" + ("" if usual else f":{found['port']}")


Origin = Annotated[str, AfterValidator(_is_origin)]


class Misplaced(ValueError):
    """A fault that only shows beside the rest of the file, with the keys that lead to it."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
