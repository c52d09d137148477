"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
Backbone = Annotated[
    str,
    Option(
        envvar="YOURSPROTOP_BACKBONE",
        help="A pretrained timm model, or a folder with its config.json and model.safetensors.",
    ),
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed repeats a run.")]
Cpus = Annotated[int | None, Option(min=0, help="Cores to offer to jobs; all by default.")]
