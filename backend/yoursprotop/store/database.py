"""The connection to the database, brought to this release's schema as it opens."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, event
from sqlmodel import Session, create_engine

from yoursprotop.errors import Conflict

MIGRATIONS = Path(__file__).with_name("migrations")


class Database:
    def __init__(self, file: Path) -> None:
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": 30},
            pool_size=16,
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        self._writing = threading.Lock()
        with FileLock(file.with_suffix(".lock")):
            self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends.

        Writers of this process take turns here, where SQLite would have them poll and sleep.
        """
        with self._writing, self.reading() as session, session.begin():
            yield session

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.engine.begin() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current is not None and current not in known:
                raise Conflict(
                    f"This workspace was written by a newer release of YoursProtoP (database "
                    f"format {current}; this release reads up to {known[0]}). Upgrade to open it."
                )
            if current != known[0]:
                # The driver leaves schema changes outside transactions unless one is open.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                config.attributes["connection"] = connection
                command.upgrade(config, "head")


def _configure(connection: Connection, _: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )
