"""What a turn tells its interface: `Start`, then any number of `Delta`, then `Done`."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

from pydantic import BaseModel, Field

from app.conversation.outcome import Route
from app.storage.tables import State
from sangdam.skill import Reply

Result = TypeVar("Result")


class Receipt(BaseModel):
    conversation_id: str
    token: str = Field(description="The customer's only key to this conversation.")
    text: str = Field(description="The customer's message as stored, with sensitive numbers masked.")


class Start(Receipt):
    """The message is stored."""


class Delta(BaseModel):
    """More of a text that is still being made."""

    text: str


class Done(Receipt):
    """The replies are stored."""

    state: State
    intent: str | None
    skill: str | None = Field(description="The one routed to, even when it asks or refuses.")
    replies: list[Reply]
    route: Route | None = Field(description="Null when the bot is silent.")


def deltas(pieces: Generator[str, None, Result]) -> Generator[Delta, None, Result]:
    """Closing this generator closes that one, which stops its work."""
    with closing(pieces):
        while True:
            try:
                piece = next(pieces)
            except StopIteration as end:
                return end.value
            yield Delta(text=piece)
