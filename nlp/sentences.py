"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

PIECE = 4000  # characters split at a time: sentencex takes quadratic time on many quotation marks

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans in code points, without surrounding white space. A line break ends a sentence."""
    spans = []
    for line in _LINE.finditer(text):
        for start, end in pairwise([line.start(), *_cuts(text, *line.span()), line.end()]):
            sentence = text[start:end]
            if stripped := sentence.strip():
                first = end - len(sentence.lstrip())
                spans.append((first, first + len(stripped)))
    return spans


def _cuts(text: str, start: int, end: int) -> Iterator[int]:
    while True:
        stop = min(start + PIECE, end)
        # English rules also know the full stops of other scripts.
        sentences = sentencex.get_sentence_boundaries("en", text[start:stop])
        cuts = [start + sentence["start_index"] for sentence in sentences[1:]]
        yield from cuts
        if stop == end:
            return
        start = max([start + PIECE // 2, *cuts])  # the unfinished sentence is read again
