"""Every row as a line of JSON, in a form that either database can take back."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import IO, Any

from sqlalchemy import Connection, DateTime, MetaData, Table

BATCH = 1000

Opener = Callable[[str], IO[bytes]]  # from a table's name to its file


def dump(connection: Connection, opened: Opener) -> None:
    for table in _tables(connection):
        with opened(table.name) as file:
            rows = connection.execute(table.select().execution_options(yield_per=BATCH))
            for row in rows.mappings():
                file.write(json.dumps(dict(row), default=_utc).encode() + b"\n")


def load(connection: Connection, opened: Opener) -> None:
    """In place of the rows that the migrations put there."""
    tables = _tables(connection)
    for table in reversed(tables):
        connection.execute(table.delete())
    for table in tables:
        with opened(table.name) as file:
            rows = _parsed(table, file)
            while batch := list(islice(rows, BATCH)):
                connection.execute(table.insert(), batch)


def _tables(connection: Connection) -> list[Table]:
    """As the database has them, which for an old backup is not as the code declares them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables


def _utc(time: datetime) -> str:
    return (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)).isoformat()


def _parsed(table: Table, file: IO[bytes]) -> Iterator[dict[str, Any]]:
    times = [column.name for column in table.columns if isinstance(column.type, DateTime)]
    for line in file:
        row = json.loads(line)
        yield row | {name: datetime.fromisoformat(row[name]) for name in times if row[name]}
