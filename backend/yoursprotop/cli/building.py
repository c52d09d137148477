"""What the commands that make a model share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.progress import Report
from yoursprotop.service.surroundings import open_workspace
from yoursprotop.terminal import note_skipped, progress, show

if TYPE_CHECKING:
    from yoursprotop.schemas.resources import Fitted
    from yoursprotop.store.workspace import Workspace

Photos = Annotated[
    Path,
    Argument(help="Class folders, photos with a CSV of labels, or CUB, Cars, Pets or FunnyBirds."),
]
Name = Annotated[str, Option(help="What to call the model.")]


def build_with_progress(
    name: str, workspace: Path, make: Callable[["Workspace", str, Report], "Fitted"]
) -> "Fitted":
    from yoursprotop.schemas.checking import model_name

    name = model_name(name)
    opened = open_workspace(workspace)
    with progress() as report:
        fitted = make(opened, name, report)
    note_skipped(fitted.skipped)
    return fitted


def announce(verb: str, name: str, fitted: "Fitted", as_json: bool) -> None:
    show(
        fitted,
        as_json,
        f"{verb} {name!r} on {fitted.photos} photos of {len(fitted.classes)} classes.",
        f"Its first version is {fitted.version}. Browse it with: yoursprotop serve",
    )
