"""What PostgreSQL needs that SQLite does not."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from yoursprotop.errors import BadInput, Conflict
from yoursprotop.settings import DATABASE_VARIABLE

log = logging.getLogger(__name__)
SCHEMA_LOCK, SERVER_LOCK = 0x59505001, 0x59505002  # keys of advisory locks
LOCK_NOT_AVAILABLE, DISK_FULL = "55P03", "53100"
WATCH_SECONDS = 2
CONNECTION = {"connect_timeout": "10", "client_encoding": "utf8", "keepalives_idle": "30"}


def engine_for(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    # After a second @, part of the password would pass for the host, and be shown in errors.
    if (
        not url
        or url.get_backend_name() not in ("postgresql", "postgres")
        or address.count("@") > 1
    ):
        raise BadInput(
            f"{DATABASE_VARIABLE} must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ in the password written as %40. Leave it unset for SQLite."
        )
    engine = create_engine(
        url.set(drivername="postgresql+psycopg", query={**CONNECTION, **url.query}),
        pool_size=16,
        max_overflow=48,  # PostgreSQL admits 100 by default
        pool_pre_ping=True,
        hide_parameters=True,
    )
    event.listen(engine, "before_cursor_execute", _without_nul, retval=True)
    return engine


def _without_nul(
    _connection: object, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """PostgreSQL's text cannot hold NUL. With a stand-in, such an id is simply not found."""

    def cleaned(value: Any) -> Any:
        return value.replace("\0", "\ufffd") if isinstance(value, str) else value

    def row(values: dict[str, Any]) -> dict[str, Any]:
        return {name: cleaned(value) for name, value in values.items()}

    return statement, row(parameters) if isinstance(parameters, dict) else [*map(row, parameters)]


@contextmanager
def sole_server(engine: Engine, displaced: Callable[[], None]) -> Iterator[None]:
    """Keep other servers off the database, even those with their own copy of the folder.

    The lock goes with its connection, so it is taken again after an outage. `displaced` is called
    if another server was quicker.
    """
    held = _locked(engine)
    leaving = threading.Event()

    def watch() -> None:
        nonlocal held
        while not leaving.wait(WATCH_SECONDS):
            try:
                with suppress(DBAPIError):
                    if held.invalidated:
                        held = _locked(engine)
                    held.exec_driver_sql("SELECT 1")
                    held.commit()
            except Conflict as error:
                log.error("Stopping. %s", error)
                return displaced()
        return None

    watcher = threading.Thread(target=watch, name="database-lock", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
        _hang_up(held)


def _locked(engine: Engine) -> Connection:
    connection = engine.connect()
    try:
        # libpq's keepalives watch only its own end. If this machine loses power, PostgreSQL would
        # keep the lock for the two hours that the system waits by default.
        connection.exec_driver_sql("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5")
        # A server that was killed just now holds the lock for a moment longer.
        connection.exec_driver_sql("SET LOCAL lock_timeout = '2s'")
        connection.exec_driver_sql(f"SELECT pg_advisory_lock({SERVER_LOCK})")
        connection.commit()
    except DBAPIError as error:
        _hang_up(connection)
        if getattr(error.orig, "sqlstate", None) == LOCK_NOT_AVAILABLE:
            raise Conflict("Another server is already using this workspace's database.") from None
        raise
    return connection


def _hang_up(connection: Connection) -> None:
    """Back in the pool, it would keep its lock."""
    connection.invalidate()
    connection.close()
