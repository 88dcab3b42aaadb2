"""A trained intent model, and its two files. Neither runs code when it is loaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load_file, save

from nlp.intent.confidence import Confidence
from nlp.intent.head import Head
from nlp.intent.ngrams import Vocabulary

CARD = "intent.json"
WEIGHTS = "intent.safetensors"


class Card(BaseModel):
    format: Literal[1] = 1
    encoders: dict[str, str]  # catalogue name to the source that the head was fitted on
    intents: list[str]  # the head has one more column, for out of scope
    sizes: list[int]  # how many distinct examples of each were fitted
    confidence: Confidence
    shortcut_confidence: Confidence | None
    threshold: float
    scripts: list[str]  # that the examples are written in
    usual_length: int  # of an example, in characters
    longest: int  # past this a message is also read in passages


@dataclass(frozen=True)
class IntentModel:
    card: Card
    head: Head

    def save(self, folder: Path) -> None:
        head = self.head
        arrays = {
            **{f"mean.{name}": mean for name, mean in zip(self.card.encoders, head.means, strict=True)},
            "examples": head.examples.astype(np.float16),
            "example_weights": head.example_weights,
            "ngrams": head.vocabulary.hashes,
            "ngram_rarity": head.vocabulary.rarity,
            "ngram_weights": head.ngram_weights.astype(np.float16),
            "shortcut_weights": head.shortcut_weights.astype(np.float16),
        }
        (folder / WEIGHTS).write_bytes(
            save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        )
        (folder / CARD).write_text(self.card.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = Card.model_validate_json((folder / CARD).read_bytes())
        arrays = load_file(folder / WEIGHTS)
        head = Head(
            [arrays[f"mean.{name}"] for name in card.encoders],
            # One message reads all of these two, a third faster in this layout.
            arrays["examples"].astype(np.float32, order="F"),
            np.asfortranarray(arrays["example_weights"]),
            Vocabulary(arrays["ngrams"], arrays["ngram_rarity"]),
            arrays["ngram_weights"].astype(np.float32),
            arrays["shortcut_weights"].astype(np.float32),
        )
        return cls(card, head)
