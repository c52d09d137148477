"""The commands that look after a workspace."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from yoursprotop.cli.options import Force, Json, WorkspacePath
from yoursprotop.errors import Conflict
from yoursprotop.service.surroundings import (
    DEFAULT_WORKSPACE,
    existing_workspace,
    require_new_file,
    secret,
)
from yoursprotop.settings import DATABASE_VARIABLE, TOKEN_VARIABLE
from yoursprotop.terminal import note, show


def backup(
    file: Annotated[Path, Argument(help="The zip to write. It holds the workspace's secrets.")],
    force: Force = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Save the whole workspace as one file. The server can keep running."""
    from yoursprotop.service import backups

    require_new_file(file, force)
    made = backups.back_up(existing_workspace(workspace), file)
    for lost in made.missing:
        note(f"The workspace has lost {lost}, so the backup lacks it too.")
    show(made, as_json, f"Wrote {file}. Models: {made.models}; versions: {made.versions}.")


def restore(
    file: Annotated[Path, Argument(help="A file that `backup` wrote.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Fill an empty workspace from a backup, on PostgreSQL if YOURSPROTOP_DATABASE_URL is set."""
    from yoursprotop.service import backups

    made = backups.restore(file, workspace, secret(DATABASE_VARIABLE))
    show(made, as_json, f"Restored {workspace} as it was at {made.created:%Y-%m-%d %H:%M} UTC.")


def rotate_token(workspace: WorkspacePath = DEFAULT_WORKSPACE, as_json: Json = False) -> None:
    """Replace the owner's token. The old one stops working at once."""
    from yoursprotop.service import members

    if secret(TOKEN_VARIABLE):
        raise Conflict(members.TOKEN_IS_GIVEN)
    owner = members.rotate_owner_token(existing_workspace(workspace))
    show(owner, as_json, f"The owner's token is now {owner.token}")
