"""The command that fits a model on a frozen backbone."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from yoursprotop.cli.building import Name, Photos, announce, build_with_progress
from yoursprotop.cli.options import BACKBONE_HELP, Json, Seed, WorkspacePath
from yoursprotop.progress import Report
from yoursprotop.service.surroundings import BACKBONE_VARIABLE, DEFAULT_WORKSPACE
from yoursprotop.settings import BACKBONES, Quality

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted
    from yoursprotop.store.workspace import Workspace


def fit(
    photos: Photos,
    name: Name,
    quality: Annotated[
        Quality, Option(help="best takes a larger backbone, and three times as long.")
    ] = "quick",
    backbone: Annotated[
        str | None,
        Option(envvar=BACKBONE_VARIABLE, help=f"{BACKBONE_HELP} It overrides --quality."),
    ] = None,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Fit a model on a frozen backbone. Run it again to resume after an interruption."""
    backbone = backbone or BACKBONES[quality]
    announce("Fitted", name, fit_with_progress(photos, name, backbone, seed, workspace), as_json)


def fit_with_progress(
    photos: Path, name: str, backbone: str, seed: int, workspace: Path
) -> "Fitted":
    def make(opened: "Workspace", name: str, report: Report) -> "Fitted":
        from yoursprotop.service import local

        return local.fit(opened, photos.expanduser(), name, backbone, seed, report)

    return build_with_progress(name, workspace, make)
