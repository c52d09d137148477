"""Serve the built web app."""

from pathlib import Path

from fastapi import FastAPI

BUILD = Path(__file__).parents[1] / "web"


def install(app: FastAPI) -> None:
    if BUILD.is_dir():
        app.frontend("/", directory=BUILD, fallback="index.html")
