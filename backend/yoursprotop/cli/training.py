"""The commands that train a whole PIP-Net, and show how that went."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.cli.building import Name, Photos, announce, build_with_progress
from yoursprotop.cli.options import Force, Json, Seed, WorkspacePath
from yoursprotop.errors import BadInput
from yoursprotop.progress import Report
from yoursprotop.schemas.presets import EPOCHS, Grid, PresetName
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE, existing_workspace, require_new_file
from yoursprotop.settings import PIPNET_BACKBONE
from yoursprotop.terminal import note, show

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted
    from yoursprotop.schemas.training import Epoch, TrainingOptions
    from yoursprotop.store.workspace import Workspace


def train(
    photos: Photos,
    name: Name,
    backbone: Annotated[
        str, Option(help="A pretrained ConvNeXt or ResNet of timm's, or a folder that holds one.")
    ] = PIPNET_BACKBONE,
    grid: Annotated[Grid, Option(help="26 or 13 cells a side; 28 or 14 on a ResNet.")] = "fine",
    preset: Annotated[
        PresetName | None, Option(help="By default that of the photos' layout, or else cub.")
    ] = None,
    epochs: Annotated[int, Option(help="After pretraining.")] = EPOCHS,
    pretraining_epochs: Annotated[
        int | None, Option(help="By default a sixth of the epochs, up to 10.")
    ] = None,
    batch: Annotated[
        int | None, Option(help="By default 64, down to 32 for few photos. Pretraining doubles it.")
    ] = None,
    rate: Annotated[float | None, Option(help="The backbone's; by default the preset's.")] = None,
    prototypes: Annotated[
        int | None, Option(help="Add a layer of this many kernels; by default each channel is one.")
    ] = None,
    mixed_precision: Annotated[bool, Option(help="Use bfloat16 where the device has it.")] = True,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Train a whole PIP-Net on a ConvNeXt or ResNet. Run it again to resume an interrupted run."""
    options = _checked(
        preset=preset,
        grid=grid,
        epochs=epochs,
        pretraining_epochs=pretraining_epochs,
        batch=batch,
        rate=rate,
        prototypes=prototypes,
        mixed_precision=mixed_precision,
    )

    def make(opened: "Workspace", name: str, report: Report) -> "Fitted":
        from yoursprotop.service import local

        folder = photos.expanduser()
        return local.train(
            opened, folder, name, backbone, options, seed, report, lambda one: note(_line(one))
        )

    announce("Trained", name, build_with_progress(name, workspace, make), as_json)


def curves(
    model: Annotated[str, Argument(metavar="MODEL", help="A trained model's name or id.")],
    file: Annotated[Path | None, Option("--out", help="Also write a .csv or .png file.")] = None,
    force: Force = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Show a trained model's losses, epoch by epoch."""
    from yoursprotop.files import publishing
    from yoursprotop.schemas.base import Page
    from yoursprotop.service import models

    opened = existing_workspace(workspace)
    files = models.training(opened, models.find(opened, model))
    epochs = list(files.read().epochs)
    if file:
        source = {".csv": files.table, ".png": files.picture}.get(file.suffix.lower())
        if source is None:
            raise BadInput(f"The name {file} must end in .csv or .png.")
        require_new_file(file, force)
        with publishing(file) as scratch:
            shutil.copyfile(source, scratch)
    show(Page(items=epochs, next=None), as_json, *map(_line, epochs))


def _checked(**given: object) -> "TrainingOptions":
    from yoursprotop.schemas.checking import checked
    from yoursprotop.schemas.training import TrainingOptions

    return checked(TrainingOptions, given, lambda fault: BadInput(f"--{fault}".replace("_", "-")))


def _line(epoch: "Epoch") -> str:
    figures = epoch.model_dump(exclude={"epoch", "phase"}, exclude_none=True)
    shown = (f"{name.replace('_', ' ')} {value:.3f}" for name, value in figures.items())
    return f"Epoch {epoch.epoch} ({epoch.phase}): {', '.join(shown)}"
