"""Prometheus metrics. Their labels come from our own code, never from a caller."""

import time
from collections.abc import Iterable
from functools import partial

from flask import Flask, Response, request
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from app.conversation.outcome import Route
from app.web.lanes import Lane

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_BEGAN = "sangdam.began"


class Metrics:
    def __init__(self, lanes: Iterable[Lane]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Histogram(
            "sangdam_request_seconds",
            "Time until a response begins.",
            ["route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._turns = Counter(
            "sangdam_turns", "Chat turns, by what the bot did.", ["action", "reason"], registry=registry
        )
        in_flight = Gauge("sangdam_in_flight", "Requests being worked on.", ["lane"], registry=registry)
        for lane in lanes:
            in_flight.labels(lane.name).set_function(partial(getattr, lane, "in_flight"))

    def time_requests(self, app: Flask) -> None:
        @app.before_request
        def begin() -> None:
            request.environ[_BEGAN] = time.perf_counter()

        @app.after_request
        def end(response: Response) -> Response:
            seconds = time.perf_counter() - request.environ[_BEGAN]
            rule = request.url_rule
            self._requests.labels(rule.rule if rule else "none", response.status_code).observe(seconds)
            return response

    def count_turn(self, route: Route | None) -> None:
        self._turns.labels(*((route.action, route.reason) if route else ("silent", "handed_off"))).inc()
