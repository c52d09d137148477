"""The connection to the database: SQLite in the workspace's folder, or PostgreSQL by its URL."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, event
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlmodel import Session, create_engine

from yoursprotop.errors import Unavailable
from yoursprotop.store import postgres, space

log = logging.getLogger(__name__)
FILE = "yoursprotop.db"
SCRUB_SECONDS = 1  # writers wait as long, so a backup's long read must not be waited out
# Those of its errors that are the file's or the machine's fault, and not a query's.
SQLITE_TROUBLES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_READONLY,
)


class Database:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.file = None if url else folder / FILE
        self.engine = postgres.engine_for(url) if url else _sqlite(folder / FILE)
        self._writing = threading.Lock()

    def __str__(self) -> str:
        """For messages, so with no password."""
        url = self.engine.url
        if self.file:
            return f"the database {self.file}"
        place = f" at {url.host}:{url.port or 5432}" if url.host else ""
        return f"the PostgreSQL database {url.database or url.username!r}{place}"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        try:
            with Session(self.engine, expire_on_commit=False) as session:
                yield session
        except DBAPIError as error:
            if _ran_out_of_room(error):
                raise space.full("the database") from error
            if _sqlite_code(error) & 0xFF in SQLITE_TROUBLES:
                raise Unavailable(f"The database cannot be used: {error.orig}.") from error
            if self.file or not (
                error.connection_invalidated or isinstance(error, OperationalError)
            ):
                raise
            raise Unavailable("The database does not answer. Try again shortly.") from error

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends.

        Writers of this process take turns here, so what one has read holds until it commits.
        """
        with self._writing, self.reading() as session, session.begin():
            yield session

    def scrub(self) -> None:
        """Empty SQLite's log, which holds the earlier contents of rows that were just erased."""
        if self.file:
            with self._writing, closing(sqlite3.connect(self.file, SCRUB_SECONDS)) as connection:
                try:
                    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                except sqlite3.OperationalError as error:  # the erasure itself has succeeded
                    log.warning("The database's log keeps erased rows for now: %s", error)

    @contextmanager
    def altering(self) -> Iterator[Connection]:
        """One transaction that may change the schema, while other processes' wait."""
        with self._explained(), self.engine.begin() as connection:
            # SQLite's driver leaves schema changes outside transactions unless one is open.
            lock = f"SELECT pg_advisory_xact_lock({postgres.SCHEMA_LOCK})"
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.file else lock)
            yield connection

    @contextmanager
    def frozen(self) -> Iterator[Connection]:
        """The database as it is at one moment, while others go on writing."""
        with self._explained(), self.engine.begin() as connection:
            repeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            connection.exec_driver_sql("BEGIN" if self.file else repeatable)
            yield connection

    @contextmanager
    def serving(self, displaced: Callable[[], None]) -> Iterator[None]:
        """Be the only server. For SQLite, the lock on its folder sees to that."""
        if self.file:
            yield
        else:
            with postgres.sole_server(self.engine, displaced):
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if _ran_out_of_room(error):
                raise space.full(self) from None
            cause = str(error.orig).strip().partition("\n")[0]
            raise Unavailable(f"Cannot use {self}: {cause}") from None


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", sqlite3.SQLITE_OK)


def _ran_out_of_room(error: DBAPIError) -> bool:
    # SQLite reports a log index that cannot grow as an I/O error.
    return (
        _sqlite_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error.orig, "sqlstate", None) == postgres.DISK_FULL
    )


def _sqlite(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": 30},
        pool_size=16,
        max_overflow=-1,
        hide_parameters=True,  # errors are logged, and the values are people's
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON;"
    )
