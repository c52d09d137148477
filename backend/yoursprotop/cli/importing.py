"""The command that takes in a PIP-Net checkpoint or a bundle."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.cli.building import Name, Photos, announce, build_with_progress
from yoursprotop.cli.options import Json, Seed, WorkspacePath
from yoursprotop.progress import Report
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE
from yoursprotop.terminal import note

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted
    from yoursprotop.store.workspace import Workspace


def import_model(
    file: Annotated[Path, Argument(help="A PIP-Net checkpoint, or a bundle from `export`.")],
    photos: Photos,
    name: Name,
    grid: Annotated[
        int | None, Option(min=1, help="The grid that a ConvNeXt was trained on: 26 or 13.")
    ] = None,
    refit: Annotated[
        bool, Option("--refit", help="Fit a new class layer to the photos, as for net_pretrained.")
    ] = False,
    prune: Annotated[
        bool, Option("--prune", help="Drop the prototypes that show in no training photo.")
    ] = False,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Make a model from a PIP-Net checkpoint or a bundle, and the photos it was trained on."""

    def make(opened: "Workspace", name: str, report: Report) -> "Fitted":
        from yoursprotop.engine.importing import ImportSettings
        from yoursprotop.service import importing

        settings = ImportSettings(grid, refit, prune, seed)
        paths = file.expanduser(), photos.expanduser()
        return importing.import_model(opened, *paths, name, settings, report, note)

    announce("Imported", name, build_with_progress(name, workspace, make), as_json)
