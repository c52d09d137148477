"""The command that makes a model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.cli.options import (
    DEFAULT_WORKSPACE,
    Backbone,
    Json,
    Seed,
    WorkspacePath,
    open_workspace,
)
from yoursprotop.cli.output import note, progress, show
from yoursprotop.errors import BadInput
from yoursprotop.settings import DEFAULT_BACKBONE

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted


def fit(
    photos: Annotated[Path, Argument(help="Class folders, or CUB, Cars, Pets or FunnyBirds.")],
    name: Annotated[str, Option(help="What to call the model.")],
    backbone: Backbone = DEFAULT_BACKBONE,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Fit a model on a frozen backbone. Run it again to resume after an interruption."""
    fitted = fit_with_progress(photos, name, backbone, seed, workspace)
    show(
        fitted,
        as_json,
        f"Fitted {name!r} on {fitted.photos} photos of {len(fitted.classes)} classes.",
        f"Its first version is {fitted.version}. Browse it with: yoursprotop serve",
    )


def fit_with_progress(
    photos: Path, name: str, backbone: str, seed: int, workspace: Path
) -> "Fitted":
    from pydantic import TypeAdapter, ValidationError

    from yoursprotop.schemas.base import ModelName

    try:
        name = TypeAdapter(ModelName).validate_python(name)
    except ValidationError as error:
        raise BadInput(f"The name {name!r} cannot be used: {error.errors()[0]['msg']}.") from None

    opened = open_workspace(workspace)

    from yoursprotop.service import local

    with progress() as report:
        fitted = local.fit(opened, photos.expanduser(), name, backbone, seed, report)
    for skipped in fitted.skipped:
        note(f"Skipped {skipped.photo}: {skipped.reason}")
    return fitted
