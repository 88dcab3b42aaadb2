"""The cells that `sangdam triage` adds to each row."""

from collections.abc import Iterator, Sequence
from typing import Any

from app.conversation.outcome import Route
from app.conversation.responder import Responder

COLUMNS = (
    "intent",
    "confidence",
    "language",
    "sentiment",
    "entities",
    "team",
    "priority",
    "action",
    "reason",
)
UNREAD = {"blank": "the message is blank", "too_long": "the message has over {limit:,} characters"}
BATCH = 64


def triaged(responder: Responder, texts: Sequence[str], limit: int, nested: bool) -> Iterator[dict[str, Any]]:
    """One row for each text, in order. With `nested`, entities stay objects, as JSON can hold them."""
    unread = dict.fromkeys(COLUMNS) | {
        "team": responder.definition.team,
        "priority": "normal",
        "action": "handoff",
    }
    for start in range(0, len(texts), BATCH):
        batch = texts[start : start + BATCH]
        faults = ["too_long" if len(text) > limit else None if text.strip() else "blank" for text in batch]
        readable = [text for text, fault in zip(batch, faults, strict=True) if not fault]
        routes = iter(responder.triage(readable) if readable else ())
        for fault in faults:
            yield unread | {"reason": fault} if fault else _cells(next(routes), nested)


def _cells(route: Route, nested: bool) -> dict[str, Any]:
    cells = route.model_dump(include=set(COLUMNS)) | {"confidence": round(route.confidence, 4)}
    if not nested:
        cells["entities"] = "; ".join(f"{entity.label}: {entity.text}" for entity in route.entities)
    return cells
