"""Answer HTTP while the models load, which on a first start can take minutes."""

from collections.abc import Iterable
from threading import Event
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from app.errors import Unavailable
from app.web.errors import error_response
from app.web.operations import ALIVE
from app.web.responses import json_response

PATIENCE = 15  # seconds that a request waits for the start to finish; a warm start needs fewer


class Starting:
    """Stands in for the application until `become` is given it."""

    def __init__(self) -> None:
        self._app: WSGIApplication | None = None
        self._ready = Event()

    def become(self, app: WSGIApplication) -> None:
        self._app = app
        self._ready.set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return (self._app or self._meanwhile(environ["PATH_INFO"]))(environ, start_response)

    def _meanwhile(self, path: str) -> WSGIApplication:
        if path == "/healthz":
            return json_response(ALIVE)
        if path != "/readyz":
            self._ready.wait(PATIENCE)
        return self._app or error_response(Unavailable("Sangdam is loading its models. Try again shortly."))
