"""All that the two clients do differently: one awaits the network and the clock, and one blocks."""

import asyncio
import time
from collections.abc import AsyncGenerator

import httpx

# Each waiting request holds a connection. A limit would make the others time out unsent.
LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class AsyncTransport:
    def __init__(self, client: httpx.AsyncClient | None) -> None:
        self.client = client or httpx.AsyncClient(limits=LIMITS)
        self._owns_client = client is None

    async def send(self, request: httpx.Request) -> httpx.Response:
        return await self.client.send(request, stream=True, follow_redirects=False)

    async def read(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        async for chunk in response.aiter_bytes():
            yield chunk

    async def hang_up(self, response: httpx.Response) -> None:
        await response.aclose()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def close(self) -> None:
        if self._owns_client:
            await self.client.aclose()


class BlockingTransport:
    """Its coroutines never suspend, so code that awaits only these needs no event loop."""

    def __init__(self, client: httpx.Client | None) -> None:
        self.client = client or httpx.Client(limits=LIMITS)
        self._owns_client = client is None

    async def send(self, request: httpx.Request) -> httpx.Response:
        return self.client.send(request, stream=True, follow_redirects=False)

    async def read(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        for chunk in response.iter_bytes():
            yield chunk

    async def hang_up(self, response: httpx.Response) -> None:
        response.close()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    def close(self) -> None:
        if self._owns_client:
            self.client.close()


Transport = AsyncTransport | BlockingTransport
