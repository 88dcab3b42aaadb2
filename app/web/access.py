"""Who may call what. Every route declares its rule with `allow`, and `Guard` enforces it."""

import hmac
import math
import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import Flask, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from app.errors import RateLimited, Unauthorized
from app.settings import Settings
from app.storage.conversations import Conversations, Credentials

# public: anyone. visitor: anyone, within the rate limit. customer: the token of the conversation in the
# path. key: nobody else. The API key passes every rule, and has no rate limit.
Access = Literal["public", "visitor", "customer", "key"]
View = TypeVar("View", bound=Callable[..., Any])


def allow(access: Access) -> Callable[[View], View]:
    def declare(view: View) -> View:
        vars(view)["access"] = access
        return view

    return declare


def access_rules(app: Flask) -> dict[str, Access]:
    """By endpoint. A route that declares none keeps the service from starting."""
    if undeclared := [name for name, view in app.view_functions.items() if "access" not in vars(view)]:
        raise TypeError(f"These routes declare no access rule: {', '.join(undeclared)}")
    return {name: vars(view)["access"] for name, view in app.view_functions.items()}


class Guard:
    def __init__(self, rules: dict[str, Access], conversations: Conversations, settings: Settings) -> None:
        self._rules = rules
        self._conversations = conversations
        self._key = settings.ensure_api_key().encode()
        self._rate = RateLimitItemPerMinute(settings.visitor_requests_per_minute)
        self._visits = MovingWindowRateLimiter(MemoryStorage())

    def check(self) -> None:
        # Without an endpoint there is only a 404 or a 405 to come.
        access = self._rules.get(request.endpoint or "", "public")
        scheme, _, credential = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        bearer = credential.strip() if scheme.lower() == "bearer" else ""
        if access == "public" or hmac.compare_digest(bearer.encode("latin-1", "replace"), self._key):
            return
        self._count_visit(request.remote_addr or "")  # which also slows the guessing of keys and tokens
        if access == "key":
            raise Unauthorized(
                f"{'That is not' if bearer else 'This needs'} the API key. Send `Authorization: Bearer KEY`. "
                "The key is SANGDAM_API_KEY, or else in the file api_key in SANGDAM_HOME."
            )
        if access == "customer":
            if not bearer:
                raise Unauthorized(
                    "Send the conversation's token, or the API key, as `Authorization: Bearer`."
                )
            self._conversations.check(Credentials((request.view_args or {})["conversation_id"], bearer))

    def _count_visit(self, address: str) -> None:
        if not self._visits.hit(self._rate, address):
            reset = self._visits.get_window_stats(self._rate, address).reset_time
            seconds = max(1, math.ceil(reset - time.time()))
            raise RateLimited(f"Too many requests. Try again in {seconds} seconds.", seconds)
