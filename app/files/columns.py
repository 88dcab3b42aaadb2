"""What the user named by flags. Whatever is left open is found by the columns' names."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Columns:
    text: Sequence[str] = ()  # --text-column; several are joined in order
    label: str | None = None  # --label-column
    answer: str | None = None  # --answer-column
    team: str | None = None  # --team-column
    sheet: str | None = None  # --sheet

    @property
    def named(self) -> list[str]:
        return [name for name in (*self.text, self.label, self.answer, self.team) if name]
