"""The database's format, and the migrations from one to the next."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from yoursprotop.errors import Conflict

MIGRATIONS = Path(__file__).with_name("migrations")


def revision(connection: Connection) -> str | None:
    """None for a database that no workspace has used."""
    return MigrationContext.configure(connection).get_current_revision()


def migrate(
    connection: Connection,
    target: str | None = None,
    alone: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> None:
    """To `target`, or else to this release's format, within the connection's transaction.

    `alone` is entered only if there is something to change.
    """
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current, target = revision(connection), target or known[0]
    for found in (current, target):
        if found is not None and found not in known:
            raise Conflict(
                f"This workspace was written by a newer release of YoursProtoP (database "
                f"format {found}; this release reads up to {known[0]}). Upgrade to open it."
            )
    if current != target:
        with alone():
            command.upgrade(config, target)
