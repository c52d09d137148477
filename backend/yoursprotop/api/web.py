"""Serve the built web app at every address that no route takes."""

from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

BUILD = Path(__file__).parents[1] / "web"
PAGE = "index.html"
POLICY = "; ".join(
    [
        "default-src 'self'",
        "img-src 'self' blob:",  # a dropped photo is shown without a trip to the server
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
FOR_GOOD = "public, max-age=31536000, immutable"


class WebApp(StaticFiles):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        return await super().__call__(scope, receive, send)

    async def check_config(self) -> None:
        """The API works without a build, and one made later is found."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        folder = scope["path"].lstrip("/").partition("/")[0]
        if folder == "api" or scope["method"] not in ("GET", "HEAD"):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        # An asset's name holds a hash of its content, so it never changes under that name.
        hashed = folder == "assets"
        navigating = not folder or "text/html" in Headers(scope=scope).get("accept", "")
        if navigating and not hashed:
            if not (BUILD / PAGE).is_file():
                raise HTTPException(HTTPStatus.NOT_FOUND, "The web app is not built: `make web`.")
            path = PAGE
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = FOR_GOOD if hashed else "no-store"
        response.headers["Content-Security-Policy"] = POLICY
        return response


def install(app: FastAPI) -> None:
    # As the router's last resort, not a route, so that a wrong method on the API stays a 405.
    app.router.default = WebApp(directory=BUILD, check_dir=False)
