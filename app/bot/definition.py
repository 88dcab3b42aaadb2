"""What `bot.yml` may say."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

Priority = Literal["low", "normal", "high", "urgent"]
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2}$")]
Texts = dict[Language, Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]]


def _compiles(pattern: str) -> str:
    try:
        matches_nothing = re.compile(pattern).fullmatch("")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if matches_nothing:
        raise ValueError("the pattern matches empty text")
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Detail(Section):
    """Something that an intent needs to know: a match of `pattern`, or an `entity` such as EMAIL."""

    ask: Texts = Field(min_length=1)
    pattern: Pattern | None = None
    entity: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.pattern is None) == (self.entity is None):
            raise ValueError("give either a pattern or an entity")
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


class Training(Section):
    max_error: float = Field(0.05, gt=0, lt=1)
    unknown_share: float = Field(0.1, ge=0, lt=1)
    thorough: bool = False


class Definition(Section):
    format: Literal[1]
    name: str
    language: Language = "en"  # until a customer's own is clear
    team: str = "support"  # for hand-offs that name none
    welcome: Texts = {}
    suggestions: dict[Language, list[str]] = {}
    skills: list[str] | Literal["all"] = []
    training: Training = Training()
    details: dict[str, Detail] = {}
    rules: dict[str, Rule] = {}
    intents: dict[str, Intent] = Field(min_length=1)

    @model_validator(mode="after")
    def _needs_are_details(self) -> Self:
        for name, intent in self.intents.items():
            if unknown := [need for need in intent.needs if need not in self.details]:
                known = ", ".join(self.details) or "none"
                raise ValueError(f"intent {name} needs {unknown[0]}, which is not under details ({known})")
        return self

    @property
    def patterns(self) -> dict[str, str]:
        """The bot's own entities, by label."""
        return {name.upper(): detail.pattern for name, detail in self.details.items() if detail.pattern}

    def label_of(self, detail: str) -> str:
        return self.details[detail].entity or detail.upper()
