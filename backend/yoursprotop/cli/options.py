"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.errors import BadInput
from yoursprotop.settings import DATABASE_VARIABLE

if TYPE_CHECKING:
    from yoursprotop.store.workspace import Workspace

DEFAULT_WORKSPACE = Path("~/.yoursprotop")

WorkspacePath = Annotated[
    Path,
    Option(
        "--workspace",
        envvar="YOURSPROTOP_WORKSPACE",
        metavar="DIR",
        help="The folder that keeps the models and the database.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
VersionName = Annotated[
    str, Argument(metavar="VERSION", help="A version's id, or a model's name for its first.")
]
BACKBONE_VARIABLE = "YOURSPROTOP_BACKBONE"
BACKBONE_HELP = "A pretrained timm model, or a folder with its config.json and model.safetensors."
Backbone = Annotated[str, Option(envvar=BACKBONE_VARIABLE, help=BACKBONE_HELP)]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed repeats a run.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Cpus = Annotated[int | None, Option(min=0, help="Cores to offer to jobs; all by default.")]


def secret(variable: str) -> str | None:
    """Secrets are never options, which any user of the machine could read."""
    return os.environ.get(variable, "").strip() or None


def open_workspace(path: Path) -> "Workspace":
    """Makes it if there is none."""
    from yoursprotop.store.workspace import Workspace

    return Workspace(path, secret(DATABASE_VARIABLE))


def existing_workspace(path: Path) -> "Workspace":
    if not (path.expanduser().is_dir() and any(path.expanduser().iterdir())):
        raise BadInput(f"There is no workspace at {path}. `yoursprotop fit` makes one.")
    return open_workspace(path)


def require_new_file(file: Path, force: bool) -> None:
    if file.is_dir():
        raise BadInput(f"{file} is a folder; give the name of the file to write.")
    if file.exists() and not force:
        raise BadInput(f"{file} exists already. Choose another name, or pass --force.")
