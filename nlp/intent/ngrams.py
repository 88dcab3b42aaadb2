"""Character n-grams, which catch the product names, typos and jargon that an encoder blurs."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nlp.language import HAN, HANGUL, KANA, LATIN

Weighed = tuple[np.ndarray, np.ndarray]  # a text's positions in the vocabulary, and their weights

LONGEST = 5
_SCRIPTS = {
    "hangul": re.compile(f"[{HANGUL}]"),
    "han": re.compile(f"[{HAN}{KANA}]"),
    "other": re.compile(rf"[^\W\d_{LATIN}\u1e00-\u1eff\uff21-\uff5a]"),
    "latin": re.compile(r"[^\W\d_]"),
}
_SERIAL = re.compile(r"(?<![A-Za-z\d])(?:[A-Za-z]{1,3}-?|#)?\d{5,}(?:-\d+)* ?", re.ASCII)
_WORD = re.compile(r"\w+")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_noise(text: str) -> str:
    """Which order a message names, or that it is shouted, says nothing of its intent."""
    text = _SERIAL.sub("", unicodedata.normalize("NFC", text))
    return text.lower() if text.isupper() else text


def words_of(text: str) -> str:
    """Lower-case words. Hangul is split into letters, so that inflected forms share n-grams."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFKD", text).casefold()))


def script_of(text: str) -> str | None:
    """None for text with no letter. Latin comes last, as product names are Latin in any language."""
    return next((name for name, letter in _SCRIPTS.items() if letter.search(text)), None)


def ngrams_of(text: str) -> np.ndarray:
    """The distinct runs of 2 to 5 characters, as sorted 64-bit hashes."""
    characters = np.frombuffer(f" {words_of(text)} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    runs = [characters]
    for extra in range(1, LONGEST):
        runs.append(runs[-1][:-1] * _MIXER + characters[extra:])
    hashes = np.sort(np.concatenate(runs[1:]))
    return hashes[np.concatenate([[True], hashes[1:] != hashes[:-1]])]


@dataclass(frozen=True)
class Vocabulary:
    hashes: np.ndarray  # sorted
    rarity: np.ndarray  # inverse document frequency, where a unique n-gram has 1

    @classmethod
    def fit(cls, texts: Sequence[np.ndarray], most: int) -> Self:
        hashes, counts = np.unique(np.concatenate(texts), return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[:most])
        rarity = (1 + np.log(len(texts) / counts[kept])) / (1 + np.log(len(texts)))
        return cls(hashes[kept], rarity.astype(np.float32))

    def weigh(self, ngrams: np.ndarray) -> Weighed:
        """Unknown n-grams count in the norm, and so cast doubt."""
        positions = np.minimum(self.hashes.searchsorted(ngrams), len(self.hashes) - 1)
        positions = positions[self.hashes[positions] == ngrams]
        weights = self.rarity[positions]
        return positions, weights / np.sqrt(weights @ weights + (len(ngrams) - len(positions)))
