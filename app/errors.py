"""Errors that only the service raises."""

from sangdam.errors import SangdamError


class Malformed(SangdamError):
    code = "malformed"
    status = 400


class Unauthorized(SangdamError):
    code = "unauthorized"
    status = 401


class NotFound(SangdamError):
    code = "not_found"
    status = 404


class RateLimited(SangdamError):
    code = "rate_limited"
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(SangdamError):
    code = "unavailable"
    status = 503
