"""The server's log, on standard error: lines of JSON for a collector, or text for a person."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal

from typer import Option

Format = Literal["auto", "json", "text"]
Level = Literal["info", "warning", "error"]
FormatOption = Annotated[
    Format, Option(envvar="YOURSPROTOP_LOG_FORMAT", help="auto is text on a terminal, else JSON.")
]
LevelOption = Annotated[
    Level | None,
    Option(envvar="YOURSPROTOP_LOG_LEVEL", help="By default info for JSON, and warning for text."),
]

# Nothing logs these on purpose, but an exception's message can quote anything.
PRIVATE = (
    r"(?<=Bearer )\S+",
    r"(?<![\w-])[\w-]{43}(?![\w-])",  # a generated token
    r"\b[0-9a-f]{24}\.[0-9a-f]{64}\b",  # a participant's token
    r"\b[0-9a-f]{24}(?=-)",  # a participant's id, which starts those of their jobs
    r"\b[0-9a-f]{32}(?=\.jpg)",  # a picture's signature
    r"(?<=DETAIL:  ).*",  # PostgreSQL quoting a row
    r"(?<=input_value=).*",  # Pydantic quoting a value
)


class Redacting(logging.Formatter):
    def __init__(self, as_json: bool, secrets: Iterable[str | None]) -> None:
        super().__init__()
        self._as_json = as_json
        self._private = re.compile("|".join([*map(re.escape, filter(None, secrets)), *PRIVATE]))

    def format(self, record: logging.LogRecord) -> str:
        """`extra={"facts": ...}` adds fields, which must hold nothing that a caller sent."""
        message = self._private.sub("[hidden]", record.getMessage().strip())
        facts = dict(getattr(record, "facts", {}))
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        trace = self._private.sub("[hidden]", trace)
        if not self._as_json:
            pairs = "".join(f" {name}={value}" for name, value in facts.items())
            return f"{record.levelname.capitalize()}: {message}{pairs}\n{trace}".rstrip()
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
        }
        return json.dumps(line | facts | ({"exception": trace} if trace else {}))


def configure(format: Format, level: Level | None, secrets: Iterable[str | None]) -> None:
    as_json = format == "json" or (format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Redacting(as_json, secrets))
    handler.setLevel((level or ("info" if as_json else "warning")).upper())
    # Libraries stay at warnings: below that, they log whole addresses.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("yoursprotop").setLevel(handler.level)
    logging.captureWarnings(True)
