"""What the command line and Python find on the caller's machine: variables, folders and files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from yoursprotop.errors import BadInput
from yoursprotop.settings import DATABASE_VARIABLE

if TYPE_CHECKING:
    from yoursprotop.store.workspace import Workspace

DEFAULT_WORKSPACE = Path("~/.yoursprotop")
WORKSPACE_VARIABLE = "YOURSPROTOP_WORKSPACE"
BACKBONE_VARIABLE = "YOURSPROTOP_BACKBONE"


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
