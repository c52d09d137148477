"""A browser's traffic at little cost, since the server under load shares the cores."""

import asyncio
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import httptools

from yoursprotop.study.simulation import Json

CONNECTIONS = 6  # what a browser opens to one host


@dataclass
class Latencies:
    calls: list[float] = field(default_factory=list)
    pictures: list[float] = field(default_factory=list)


class Response:
    """Filled in by the parser."""

    def __init__(self) -> None:
        self.body = b""
        self.complete = False

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.complete = True


class LoopbackBrowser:
    """One person's: its own connections, and its own cache of pictures."""

    def __init__(self, port: int, latencies: Latencies) -> None:
        self._port = port
        self._latencies = latencies
        self._cached: set[str] = set()
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._slots = asyncio.Semaphore(CONNECTIONS)

    async def call(self, method: str, path: str, token: str = "", body: Json | None = None) -> Json:
        content = json.dumps(body) if body else ""
        request = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n{content}"
        )
        return dict(json.loads(await self._send(request, self._latencies.calls)))

    async def look(self, pictures: Sequence[str]) -> None:
        new = set(pictures) - self._cached
        self._cached |= new
        requests = (f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n" for path in new)
        await asyncio.gather(*(self._send(one, self._latencies.pictures) for one in requests))

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()

    async def _send(self, request: str, latencies: list[float]) -> bytes:
        async with self._slots:
            started, response = time.perf_counter(), Response()
            parser = httptools.HttpResponseParser(response)
            reader, writer = await self._connection()
            try:
                writer.write(request.encode())
                while not response.complete:
                    if not (received := await reader.read(2**16)):
                        raise ConnectionError("The server hung up.")
                    parser.feed_data(received)
            finally:
                self._idle.append((reader, writer))
            latencies.append(time.perf_counter() - started)
        if parser.get_status_code() >= 400:
            raise ConnectionError(f"{parser.get_status_code()}: {response.body[:200]!r}")
        return response.body

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer = self._idle.pop()
            if not reader.at_eof():
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self._port)
