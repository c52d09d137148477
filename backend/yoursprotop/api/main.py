"""The FastAPI application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from yoursprotop.api import problems, web
from yoursprotop.api.guards import Guards
from yoursprotop.api.observing import Observer, RequestMetrics
from yoursprotop.api.routers import (
    cluster,
    health,
    jobs,
    labeling,
    members,
    metrics,
    models,
    participant,
    pictures,
    predictions,
    prototypes,
    storage,
    studies,
    study_results,
    versions,
)

DESCRIPTION = """
Browse what a prototypical-parts classifier has learned, and correct it.

To split a prototype: list a version's **prototypes** by inconsistency, start a **labeling**
session on one, put labels on its patches, and split. The **job**'s result names a new version.

Lists take `limit` and `cursor`. Errors are RFC 9457 problem documents. Ids are opaque text.
"""
RESOURCES = (
    pictures,
    models,
    versions,
    prototypes,
    labeling,
    jobs,
    predictions,
    members,
    storage,
    cluster,
    participant,
    studies,
    study_results,
)


def create_app() -> FastAPI:
    """The routes. Whoever serves them sets `app.state.service`."""
    app = FastAPIOffline(
        title="YoursProtoP",
        version=version("yoursprotop"),
        description=DESCRIPTION,
        redoc_url=None,
        responses=problems.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
    )
    problems.install(app)
    app.add_middleware(Guards)
    app.state.requests = RequestMetrics()
    app.add_middleware(Observer, metrics=app.state.requests)
    for resource in RESOURCES:
        app.include_router(resource.router, prefix="/api/v1")
    app.include_router(health.router)
    app.include_router(metrics.router)
    web.install(app)
    return app
