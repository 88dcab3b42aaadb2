"""Call the shop's own HTTP service, at the address that the bot gives and no other."""

import asyncio
import json
import logging
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx2
from pydantic import JsonValue

from app.bot.action import VARIABLE, Lookup
from app.bot.fields import PLACEHOLDER

LARGEST_RESPONSE = 2**20

logging.getLogger("httpx2").setLevel(logging.WARNING)  # it logs each address, with the customer's details


class ActionFailed(Exception):
    """Its message is logged, so it holds no detail, secret or part of the response."""


class NotFound(ActionFailed):
    pass


def call(action: Lookup, details: Mapping[str, str]) -> JsonValue:
    """Numbers come back as they were written, so that 12.50 keeps its zero."""
    url = _address(action.url or "", details)
    headers = {name: _with_secrets(value) for name, value in action.headers.items()}
    # A client's time-outs are per read. Cancelling a task also ends a response that trickles in,
    # and waiting from another thread also ends a name look-up, which cannot be cancelled.
    worker = ThreadPoolExecutor(1)
    try:
        fetching = asyncio.wait_for(_fetch(action, url, headers, details), action.timeout)
        body = worker.submit(asyncio.run, fetching).result(action.timeout)
        return json.loads(body, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, RecursionError) as error:
        raise ActionFailed(type(error).__name__) from None
    finally:
        worker.shutdown(wait=False)


def _address(template: str, details: Mapping[str, str]) -> str:
    for name in PLACEHOLDER.findall(template.partition("?")[0]):
        # Escaping is not enough here: many servers decode a path before they resolve it.
        if not details[name].strip(". ") or {"/", "\\"} & set(details[name]):
            raise ActionFailed(f"the {name} would change the path")
    return PLACEHOLDER.sub(lambda slot: quote(details[slot[1]], safe=""), template)


def _with_secrets(header: str) -> str:
    for name in VARIABLE.findall(header):
        if not os.environ.get(name):
            raise ActionFailed(f"the environment variable {name} is not set")
    return VARIABLE.sub(lambda variable: os.environ[variable[1]].strip(), header)


async def _fetch(action: Lookup, url: str, headers: Mapping[str, str], details: Mapping[str, str]) -> bytes:
    plain = {"Accept": "application/json", "Accept-Encoding": "identity"}  # so the size limit is exact
    sent = dict(details) if action.method == "POST" else None
    async with (
        httpx2.AsyncClient(headers=plain, timeout=None, follow_redirects=False, trust_env=False) as client,
        client.stream(action.method, url, headers=headers, json=sent) as response,
    ):
        # A web page that says 404 means a wrong address, and says nothing of the order.
        if response.status_code == 404 and "html" not in response.headers.get("Content-Type", ""):
            raise NotFound("status 404")
        if not response.is_success:
            raise ActionFailed(f"status {response.status_code}")
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > LARGEST_RESPONSE:
                raise ActionFailed(f"the response is over {LARGEST_RESPONSE:,} bytes")
        return bytes(body)
