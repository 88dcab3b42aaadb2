"""Translate texts a sentence at a time, as models drop sentences from a paragraph, and check each one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from nlp.language import detect
from nlp.sentences import sentence_spans
from nlp.translation.languages import language_of
from nlp.translation.masking import Masked, mask
from nlp.translation.pairs import PAIRS, prefix
from sangdam.decoder import Decoder

# At most 400 characters fit any context. A longer sentence is cut after a clause, else a word.
_PART = re.compile(r"(?=\S)(?:.{1,400}$|.{100,400}[,;:](?=\s)|.{0,399}\S(?=\s)|\S+)")
_BULLET = re.compile(r"(?:[-–—*+•·>#|]+|\d\d?[.)]) +")
_LANGUAGES = {language for pair in PAIRS for language in pair}


class Flag(BaseModel):
    code: Literal["untranslated", "value_changed"] = Field(
        description="`untranslated`: left as it was. `value_changed`: an id, number or address went astray."
    )
    text: str = Field(description="The part of the input that this is about.")


@dataclass(frozen=True)
class Job:
    text: str
    source: str
    target: str


@dataclass(frozen=True)
class _Sentence:
    start: int
    end: int
    masked: Masked
    prompt: str | None  # None for a sentence in another language


def translate(jobs: Sequence[Job], decoder: Decoder) -> list[tuple[str, list[Flag]]]:
    """All sentences go to the model together, a repeated one once."""
    texts = [list(_sentences(job, decoder)) for job in jobs]
    prompts = list(dict.fromkeys(s.prompt for sentences in texts for s in sentences if s.prompt))
    outputs: dict[str | None, str | None] = dict(zip(prompts, decoder.rewrite(prompts), strict=True))
    return [_join(job, sentences, outputs) for job, sentences in zip(jobs, texts, strict=True)]


def _sentences(job: Job, decoder: Decoder) -> Iterator[_Sentence]:
    for start, end in _spans(job.text):
        sentence = unicodedata.normalize("NFC", job.text[start:end])
        masked = mask(sentence, decoder.can_read)
        if language_of(sentence, job.source) != job.source:
            yield _Sentence(start, end, masked, None)
        elif masked.has_words:
            # The model saw few sentences that begin in lower case, and often invents on them.
            yield _Sentence(start, end, masked, prefix(job.source, job.target) + _capitalised(masked.text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """What lies between these, such as line breaks, bullets and a closing emoji, is copied."""
    for sentence in sentence_spans(text):
        for part in _PART.finditer(text, *sentence):
            start, end = part.span()
            if bullet := _BULLET.match(text, start, end):
                start = bullet.end()
            while start < end and _is_decoration(text[start]):
                start += 1
            while start < end and _is_decoration(text[end - 1]):
                end -= 1
            yield start, end


def _is_decoration(character: str) -> bool:
    return (
        character.isspace() or character == "\ufe0f" or unicodedata.category(character) in ("So", "Sk", "Cf")
    )


def _join(
    job: Job, sentences: list[_Sentence], outputs: dict[str | None, str | None]
) -> tuple[str, list[Flag]]:
    pieces, flags, done = [], [], 0
    for sentence in sentences:
        output = (outputs.get(sentence.prompt) or "").removeprefix("- ")  # a dash that the model likes to add
        if output and _is_plausible(output, sentence.masked.text, job.target):
            translation, changed = sentence.masked.restore(_capitalised(output))
            pieces += [job.text[done : sentence.start], translation]
            flags += [Flag(code="value_changed", text=value) for value in changed]
            done = sentence.end
        else:
            flags.append(Flag(code="untranslated", text=job.text[sentence.start : sentence.end]))
    return "".join([*pieces, job.text[done:]]), flags


def _is_plausible(output: str, sentence: str, target: str) -> bool:
    """A model that fails copies its input, slips into another of its languages, rambles or stops short."""
    return (
        output.casefold().split() != sentence.casefold().split()
        and detect(output, target) not in _LANGUAGES - {target}
        and len(sentence) / 2 - 10 <= len(output) <= 2 * len(sentence) + 20
    )


def _capitalised(sentence: str) -> str:
    first_word = sentence.partition(" ")[0]
    return sentence[0].upper() + sentence[1:] if first_word.islower() else sentence  # not `iPhone`
