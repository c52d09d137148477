"""The `yoursprotop` command."""

import sys

from typer import Typer

from yoursprotop.cli import cluster, fitting, operating, serving, studying, versions
from yoursprotop.cli.output import note
from yoursprotop.errors import UserError

app = Typer(
    help="Interpretable image classifiers that people can correct.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    serving.demo,
    fitting.fit,
    serving.serve,
    cluster.join,
    versions.detect,
    versions.split,
    versions.evaluate,
    versions.explain,
    versions.export,
    studying.simulate,
    operating.backup,
    operating.restore,
    operating.rotate_token,
):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
