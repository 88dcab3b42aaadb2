"""Answer the messages of one conversation one at a time, in the order that they came."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class Queues:
    def __init__(self) -> None:
        self._guard = Lock()
        self._queues: defaultdict[str, deque[Event]] = defaultdict(deque)

    @contextmanager
    def at_the_front_of(self, conversation_id: str) -> Iterator[None]:
        called = Event()
        with self._guard:
            queue = self._queues[conversation_id]
            queue.append(called)
            queue[0].set()
        try:
            called.wait()
            yield
        finally:
            with self._guard:
                queue.remove(called)
                if queue:
                    queue[0].set()
                else:
                    del self._queues[conversation_id]
