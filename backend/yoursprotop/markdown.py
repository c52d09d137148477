"""Tables as Markdown."""

import re
from collections.abc import Iterable, Sequence


def plain(text: str) -> str:
    """Models, studies and files are named by people, and their names are not markup."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.splitlines()))


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (titles, ["---"] * len(titles), *rows)
    return "".join(f"| {' | '.join(map(plain, cells))} |\n" for cells in lines)
