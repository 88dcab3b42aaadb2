"""Results as JSON or as server-sent events."""

from collections.abc import Generator, Iterator

from flask import Response
from pydantic import BaseModel
from pydantic_core import to_json

from app.conversation.turn_events import Delta, Start
from app.web.errors import explain

EVENT_STREAM = "text/event-stream"
_EVENT_NAMES: dict[type, str] = {Start: "start", Delta: "delta"}


def json_response(result: object) -> Response:
    return Response(to_json(result, inf_nan_mode="null"), content_type="application/json")


def event_stream(events: Generator[BaseModel, None, None]) -> Response:
    """The first event is made before any header leaves, so an early failure is a plain error."""
    first = next(events)

    def frames() -> Iterator[bytes]:
        yield _frame(first)
        try:
            yield from map(_frame, events)
        except Exception as error:
            yield _frame(explain(error)[0], "error")

    # The header asks nginx to pass each event on at once.
    response = Response(frames(), mimetype=EVENT_STREAM, headers={"X-Accel-Buffering": "no"})
    response.call_on_close(events.close)  # when the caller leaves, this stops the work and frees its slot
    return response


def _frame(event: BaseModel, name: str | None = None) -> bytes:
    name = name or _EVENT_NAMES.get(type(event), "done")
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(event, inf_nan_mode="null"))
