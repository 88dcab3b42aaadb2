"""An intent's `action`: where the facts in its answer come from."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, model_validator

from app.bot.fields import PLACEHOLDER, Section, Text, Texts

RESULT = "result."
SLOT = re.compile(r"\{(\w+|result(?:\.[\w-]+)+)\}")  # in an answer: a detail, or a field of the result
VARIABLE = re.compile(r"\$\{(\w+)\}")


def _is_address(url: str) -> str:
    parts = urlsplit(url)
    if "{" in parts.scheme + parts.netloc or url.startswith("{"):
        raise ValueError("write the scheme, host and port in full. A detail may go in the path or query")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an address such as https://shop.example/orders/{order_id}")
    if parts.username or VARIABLE.search(url):
        raise ValueError('a secret goes under headers, as in {Authorization: "Bearer ${SHOP_TOKEN}"}')
    if re.search(r"[\s{}#\\]", PLACEHOLDER.sub("", url)):
        raise ValueError(r"an address holds no space, # or \, and braces only around a detail's name")
    return url


def _is_header(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise ValueError("not a header's name, such as Authorization")
    return name


def _is_header_value(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise ValueError("a header is one line of ASCII")
    if re.search(r"\$[{A-Z]", VARIABLE.sub("", value)):
        raise ValueError("write an environment variable as ${NAME}")
    return value


class Lookup(Section):
    url: Annotated[Text, AfterValidator(_is_address)] | None = None
    method: Literal["GET", "POST"] = "GET"  # POST also sends the details as a JSON object
    headers: dict[
        Annotated[str, AfterValidator(_is_header)], Annotated[Text, AfterValidator(_is_header_value)]
    ] = {}
    timeout: float = Field(5, gt=0, le=30)  # seconds, for the whole call
    samples: list[dict[str, JsonValue]] = []  # stand in for a service: the one with the details is the result
    words: dict[str, dict[str, Texts]] = {}  # by field, what to say for each of its values
    not_found: Texts = {}  # without it, a person takes over

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.url) == bool(self.samples):
            raise ValueError("give either a url or samples")
        return self
