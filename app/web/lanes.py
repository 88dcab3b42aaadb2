"""A limit on the work in flight for each kind of job, so that a slow kind cannot starve the others."""

from threading import Lock

from sangdam.errors import Busy


class Lane:
    """`with lane:` takes a slot or refuses at once. Nothing waits where the caller cannot see it."""

    def __init__(self, name: str, width: int) -> None:
        self.name = name
        self.in_flight = 0
        self._width = width
        self._guard = Lock()

    def __enter__(self) -> None:
        with self._guard:
            if self.in_flight >= self._width:
                raise Busy(f"Too much {self.name} work is in progress. Try again in a second.")
            self.in_flight += 1

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self.in_flight -= 1
