"""Counting and logging requests. Only a route's name is kept, never a path or who called."""

import logging
import time
from http import HTTPMethod, HTTPStatus

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)
NO_ROUTE = "other"  # the web app, and addresses that do not exist
# A study sends hundreds of these a second, and monitors send them for ever.
LOGGED_ONLY_IF_FAILED = {"get_picture", "alive", "ready", "scrape", "get_cluster", NO_ROUTE}
BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)


class RequestMetrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.count = Counter(
            "yoursprotop_requests", "Answers.", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "yoursprotop_request_seconds",
            "From a request's start to its answer's end.",
            ["route"],
            buckets=BUCKETS,
            registry=self.registry,
        )


class Observer:
    def __init__(self, app: ASGIApp, metrics: RequestMetrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), HTTPStatus.INTERNAL_SERVER_ERROR.value

        async def noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = int(message["status"])
            await send(message)

        try:
            return await self._app(scope, receive, noted)
        finally:
            self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("endpoint"), "__name__", NO_ROUTE)
        self._metrics.count.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        if route == NO_ROUTE and status == HTTPStatus.TOO_MANY_REQUESTS:
            return  # a flood must not fill the log
        if status >= HTTPStatus.BAD_REQUEST or route not in LOGGED_ONLY_IF_FAILED:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            facts = {
                "method": method,
                "route": route,
                "status": status,
                "seconds": round(seconds, 4),
            }
            log.info("request", extra={"facts": facts})
