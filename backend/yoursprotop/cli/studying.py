"""The command that takes simulated participants through a running server's study."""

import asyncio
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from typer import Argument, Option

from yoursprotop.cli.options import Json, Seed, WorkspacePath
from yoursprotop.errors import BadInput
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE, existing_workspace, secret
from yoursprotop.settings import TOKEN_VARIABLE
from yoursprotop.terminal import note, show

if TYPE_CHECKING:
    from yoursprotop.schemas.studies import Simulation
    from yoursprotop.schemas.studies_results import StudyResults

TIMEOUT_SECONDS = 120


def simulate(
    link: Annotated[str, Argument(help="The study's link, as participants get it.")],
    participants: Annotated[int, Option(min=1, max=200)] = 18,
    error_rate: Annotated[float, Option(min=0, max=1, help="Of each decision.")] = 0.1,
    pace: Annotated[float, Option(min=0, max=10, help="Seconds for each decision.")] = 0,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Rehearse a study with simulated participants, in place of its last dry run.

    The owner's token is YOURSPROTOP_TOKEN, or else the workspace's own.
    """
    from yoursprotop.schemas.studies import Simulation
    from yoursprotop.study.exports import as_markdown

    address = urlsplit(link)
    folder, _, study = address.path.rstrip("/").rpartition("/")
    if address.scheme not in ("http", "https") or folder != "/study" or not study.isalnum():
        raise BadInput("Give the study's whole link, such as http://127.0.0.1:8000/study/ID.")
    token = secret(TOKEN_VARIABLE) or existing_workspace(workspace).owner_token()
    settings = Simulation(participants=participants, error_rate=error_rate, pace=pace, seed=seed)
    note(f"Running {participants} simulated participants...")
    server = f"{address.scheme}://{address.netloc}"
    name, results = asyncio.run(_rehearse(server, study, token, settings))
    show(results, as_json, as_markdown(name, results))


async def _rehearse(
    server: str, study: str, token: str, settings: "Simulation"
) -> tuple[str, "StudyResults"]:
    import httpx

    from yoursprotop.schemas.studies import Annotations
    from yoursprotop.schemas.studies_results import StudyResults
    from yoursprotop.study import simulation

    path = f"{simulation.API}/studies/{study}"
    async with httpx.AsyncClient(
        base_url=server, timeout=TIMEOUT_SECONDS, trust_env=False
    ) as client:
        browser = simulation.HttpBrowser(client)
        found = await browser.call("GET", path, token)
        parts = Annotations.model_validate(await browser.call("GET", f"{path}/annotations", token))
        await browser.call("DELETE", f"{path}/simulation", token)
        await simulation.simulate(browser, study, found["simulation_key"], parts, settings)
        results = await browser.call("GET", f"{path}/results?cohort=simulated", token)
    return found["name"], StudyResults.model_validate(results)
