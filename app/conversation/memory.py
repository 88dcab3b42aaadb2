"""What the bot keeps between one message and the next."""

from pydantic import BaseModel, ConfigDict, JsonValue


class Asked(BaseModel):
    skill: str
    remembered: dict[str, JsonValue]


class Memory(BaseModel):
    model_config = ConfigDict(frozen=True)

    language: str | None = None
    misses: int = 0  # messages in a row that led nowhere
    details: dict[str, str] = {}
    waiting: list[str] = []  # intents that still lack a detail
    offered: list[str] = []  # the "did you mean" choices
    unclear: str = ""  # the message that they were offered for
    asked: Asked | None = None  # a skill's open question
