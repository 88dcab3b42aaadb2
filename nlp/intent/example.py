"""A labelled message."""

from dataclasses import dataclass

OUT_OF_SCOPE = "oos"


@dataclass(frozen=True)
class Example:
    text: str
    intent: str
    origin: str = ""  # where the user finds it: "tickets.xlsx row 12"
    typical: bool = True  # False for one picked because it was hard: it says nothing of the error on traffic
