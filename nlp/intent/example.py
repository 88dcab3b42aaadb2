"""A labelled message."""

from dataclasses import dataclass

OUT_OF_SCOPE = "oos"


@dataclass(frozen=True)
class Example:
    text: str
    intent: str
    origin: str = ""  # where the user finds it: "tickets.xlsx row 12"
