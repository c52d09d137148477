"""The command that fits a model on a frozen backbone."""

from pathlib import Path
from typing import TYPE_CHECKING

from yoursprotop.cli.building import Name, Photos, announce, build_with_progress
from yoursprotop.cli.options import DEFAULT_WORKSPACE, Backbone, Json, Seed, WorkspacePath
from yoursprotop.progress import Report
from yoursprotop.settings import DEFAULT_BACKBONE

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted
    from yoursprotop.store.workspace import Workspace


def fit(
    photos: Photos,
    name: Name,
    backbone: Backbone = DEFAULT_BACKBONE,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Fit a model on a frozen backbone. Run it again to resume after an interruption."""
    announce("Fitted", name, fit_with_progress(photos, name, backbone, seed, workspace), as_json)


def fit_with_progress(
    photos: Path, name: str, backbone: str, seed: int, workspace: Path
) -> "Fitted":
    def make(opened: "Workspace", name: str, report: Report) -> "Fitted":
        from yoursprotop.service import local

        return local.fit(opened, photos.expanduser(), name, backbone, seed, report)

    return build_with_progress(name, workspace, make)
