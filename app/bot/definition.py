"""What `bot.yml` may say."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)
from ruamel.yaml import YAML

Priority = Literal["low", "normal", "high", "urgent"]
ENTITIES = ("EMAIL", "PHONE", "URL", "PER", "ORG", "LOC")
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

    def __init__(self, message: str, *place: str) -> None:
        super().__init__(message)
        self.place = place


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Detail(Section):
    """Something that an intent needs to know: a match of `pattern`, or an `entity` such as EMAIL."""

    ask: Texts = Field(min_length=1)
    pattern: Pattern | None = None
    entity: Annotated[str, StringConstraints(to_upper=True)] | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.pattern is None) == (self.entity is None):
            raise ValueError("give either a pattern or an entity")
        if self.entity not in (None, *ENTITIES):
            raise ValueError(f"choose an entity from {', '.join(ENTITIES)}")
        return self


class Intent(Section):
    title: Texts = {}
    answer: Texts = {}  # may name its details, as in {order_id}; without an answer a person takes over
    needs: list[str] = []
    team: str | None = None
    priority: Priority = "normal"
    handoff: bool = False  # a person takes over after the answer
    small_talk: bool = False  # yields to a request in the same message, and is never offered as a choice
    suggestions: dict[Language, list[str]] = {}


class Rule(Section):
    """A match hands the conversation off, whatever the classifier says.

    One named as a built-in rule adds to its patterns and replaces whatever else it sets.
    """

    patterns: list[Pattern] = []
    team: str | None = None
    priority: Priority = "high"
    enabled: bool = True


def built_in_rules() -> dict[str, Rule]:
    rules = YAML(typ="safe").load(Path(__file__).with_name("rules.yml"))
    return {name: Rule.model_validate(rule) for name, rule in rules.items()}


class Training(Section):
    max_error: float = Field(0.05, gt=0, lt=1)
    unknown_share: float = Field(0.1, ge=0, lt=1)
    thorough: bool = False


class Definition(Section):
    format: Annotated[int, Field(ge=1, le=1)]
    name: str
    language: Language = "en"  # until a customer's own is clear
    team: str = "support"  # for hand-offs that name none
    welcome: Texts = {}
    suggestions: dict[Language, list[str]] = {}
    skills: list[str] | Literal["all"] = []
    origins: list[Origin] = []  # the sites that may show the chat
    training: Training = Training()
    details: dict[str, Detail] = {}
    rules: dict[str, Rule] = {}
    intents: dict[str, Intent] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_refer_to_something(self) -> Self:
        for name, intent in self.intents.items():
            if unknown := [need for need in intent.needs if need not in self.details]:
                raise Misplaced(f"{unknown[0]} is not under details", "intents", name, "needs")
            for slot in PLACEHOLDER.findall(" ".join(intent.answer.values())):
                if slot not in intent.needs:
                    raise Misplaced(f"{{{slot}}} is not among this intent's needs", "intents", name, "answer")
        for name, rule in self.rules.items():
            if not rule.patterns and name not in built_in_rules():
                raise Misplaced(f"only {' and '.join(built_in_rules())} may have no patterns", "rules", name)
        return self

    @property
    def patterns(self) -> dict[str, str]:
        """The bot's own entities, by label."""
        return {name.upper(): detail.pattern for name, detail in self.details.items() if detail.pattern}

    def label_of(self, detail: str) -> str:
        return self.details[detail].entity or detail.upper()
