"""Cut a long message into pieces the size of a bot's examples, so that a request anywhere in it is seen."""

import textwrap

from nlp.sentences import sentence_spans


def passages(text: str, usual_length: int) -> list[str]:
    """Sentences, joined while they fit the usual length, and cut where one runs far past it."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= usual_length:
            start = spans.pop()[0]
        spans.append((start, end))
    width = max(3 * usual_length, 120)
    return list(
        dict.fromkeys(piece for start, end in spans for piece in textwrap.wrap(text[start:end], width))
    )
