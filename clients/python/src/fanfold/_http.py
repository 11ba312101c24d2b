"""Makes calls, and turns every way in which they fail into a typed error."""

import json
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, TypeVar

import httpx

from ._calls import JSON, Call, Fields, is_header_value
from ._retry import Retry, RetryOptions
from ._sse import EventParser
from ._transport import Transport
from .errors import ApiError, ConnectionFailedError, FanfoldError, error_of

# Three of a stream's keep-alives.
DEFAULT_SILENCE = 30.0
PAGE_SIZE = 1000
ANY_TYPE = "*/*"
EVENT_STREAM = "text/event-stream"
URL_TOO_LONG = (
    "The fields are too long for the URL of a file's call. Shorten instruction, context or keep."
)

T = TypeVar("T")


class Http:
    def __init__(
        self, transport: Transport, url: str, key: str, retry_options: RetryOptions, silence: float
    ) -> None:
        # httpx would report these as it does a lost connection, and they would be retried.
        if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url or "", re.IGNORECASE):
            raise ValueError("url must look like http://127.0.0.1:3000.")
        if not is_header_value((key or "").strip()):
            raise ValueError("key must be an API key: one line of ASCII.")
        self._transport = transport
        self._url = str(httpx.URL(url)).rstrip("/")
        self._key = key.strip()
        self._retry_options = retry_options
        self._silence = silence

    async def json(self, call: Call) -> Any:
        """None for a DELETE that is answered without a body."""

        def read(body: bytes) -> Any:
            return None if call.method == "DELETE" and not body else parse_json(body)

        return await self._with_retries(call, JSON, read)

    async def content(self, call: Call, accept: str = ANY_TYPE) -> bytes:
        return await self._with_retries(call, accept, bytes)

    async def all(self, path: str, query: Fields) -> list[Any]:
        """Every item of a paged list."""
        items: list[Any] = []
        after = None
        while True:
            page = await self.json(Call("GET", path, {**query, "limit": PAGE_SIZE, "after": after}))
            items += page["data"]
            if len(page["data"]) < PAGE_SIZE:
                return items
            after = page["nextCursor"]

    async def events(self, call: Call) -> AsyncGenerator[tuple[str, bytes], None]:
        """The events of one connection."""
        parser = EventParser()
        async with aclosing(self._send(call, EVENT_STREAM)) as chunks:
            async for chunk in chunks:
                for event in parser.feed(chunk):
                    yield event

    def retry(self) -> Retry:
        return Retry(self._retry_options)

    async def sleep(self, seconds: float) -> None:
        await self._transport.sleep(seconds)

    async def _with_retries(self, call: Call, accept: str, read: Callable[[bytes], T]) -> T:
        retry = self.retry()
        while True:
            try:
                return read(b"".join([chunk async for chunk in self._send(call, accept)]))
            except FanfoldError as error:
                await self.sleep(retry.wait_after(error, repeatable=call.repeatable))

    async def _send(self, call: Call, accept: str) -> AsyncGenerator[bytes, None]:
        """One try. Yields the body of a success, and hangs up when it is closed."""
        try:
            response = await self._transport.send(self._request(call, accept))
            try:
                async with aclosing(self._transport.read(response)) as chunks:
                    if not _is_success(response, accept):
                        raise self._refusal(response, b"".join([chunk async for chunk in chunks]))
                    async for chunk in chunks:
                        yield chunk
            finally:
                await self._transport.hang_up(response)
        except httpx.RequestError as error:
            why = str(error) or type(error).__name__
            raise ConnectionFailedError(f"No answer from {self._url} ({why}).") from error

    def _request(self, call: Call, accept: str) -> httpx.Request:
        headers = {**call.headers, "Authorization": f"Bearer {self._key}", "Accept": accept}
        if call.idempotency_key is not None:
            headers["Idempotency-Key"] = call.idempotency_key
        try:
            return self._transport.client.build_request(
                call.method,
                self._url + call.path,
                params=call.query_pairs() or None,
                headers=headers,
                content=call.body,
                timeout=httpx.Timeout(self._silence, read=self._silence + call.work_seconds),
            )
        except httpx.InvalidURL as error:
            raise ValueError(URL_TOO_LONG if "too long" in str(error) else str(error)) from error

    def _refusal(self, response: httpx.Response, body: bytes) -> ApiError:
        told = response.headers.get("Retry-After", "")
        retry_after = float(told) if told.isdecimal() else None
        status = response.status_code
        if response.headers.get("Content-Type", "").startswith("application/problem+json"):
            # A gateway's problem may lack the API's fields.
            with suppress(ValueError, KeyError, TypeError):
                return error_of(json.loads(body), retry_after)
        foreign = f"{self._url} answered with status {status}, and not as Fanfold does."
        detail = URL_TOO_LONG if status in (414, 431) else foreign
        problem = {"status": status, "code": "unexpected_reply", "detail": detail}
        return error_of(problem, retry_after)


def parse_json(body: bytes) -> Any:
    """A proxy may end an answer cleanly although its server broke off."""
    try:
        return json.loads(body)
    except ValueError as error:
        raise ConnectionFailedError("The answer broke off.") from error


def _is_success(response: httpx.Response, accept: str) -> bool:
    is_wanted = accept == ANY_TYPE or response.headers.get("Content-Type", "").startswith(accept)
    return response.status_code == 204 or (response.is_success and is_wanted)
