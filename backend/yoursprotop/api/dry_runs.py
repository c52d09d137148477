"""Simulated participants that the server runs itself. They call its routes with no socket."""

import asyncio
import logging

import httpx
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp

from yoursprotop.errors import Conflict, UserError
from yoursprotop.schemas.studies import Simulation
from yoursprotop.service.running import Service
from yoursprotop.service.studies import setup
from yoursprotop.service.studies.records import OpenStudy
from yoursprotop.study.simulation import HttpBrowser, simulate

log = logging.getLogger(__name__)
_running: dict[str, asyncio.Task[None]] = {}  # by study


async def start(
    app: ASGIApp, service: Service, study: OpenStudy, settings: Simulation
) -> Simulation:
    id = study.row.id
    if study.row.state == "closed":
        raise Conflict("This study is closed. Reopen it for a dry run.")
    annotations = await run_in_threadpool(setup.annotations, service, study)
    await clear(service, study)

    async def run() -> None:
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        try:
            async with httpx.AsyncClient(transport=transport, base_url="http://dry-run") as client:
                browser = HttpBrowser(client)
                await simulate(browser, id, study.row.simulation_key, annotations, settings)
        except UserError as error:
            log.warning("A dry run stopped early. %s", error)

    if id in _running:
        raise Conflict("Another dry run of this study has just started.")
    _running[id] = asyncio.create_task(run())
    _running[id].add_done_callback(lambda _: _running.pop(id))
    return settings


async def clear(service: Service, study: OpenStudy) -> None:
    if running := _running.get(study.row.id):
        running.cancel()
        await asyncio.wait([running])
    await run_in_threadpool(setup.clear_simulated, service, study.row.id)
