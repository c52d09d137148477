"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from yoursprotop.service.surroundings import BACKBONE_VARIABLE, WORKSPACE_VARIABLE

WorkspacePath = Annotated[
    Path,
    Option(
        "--workspace",
        envvar=WORKSPACE_VARIABLE,
        metavar="DIR",
        help="The folder that keeps the models and the database.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
VersionName = Annotated[
    str, Argument(metavar="VERSION", help="A version's id, or a model's name for its first.")
]
BACKBONE_HELP = "A pretrained timm model, or a folder with its config.json and model.safetensors."
Backbone = Annotated[str, Option(envvar=BACKBONE_VARIABLE, help=BACKBONE_HELP)]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed repeats a run.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Cpus = Annotated[int | None, Option(min=0, help="Cores to offer to jobs; all by default.")]
