"""The `yoursprotop` command."""

import sys

from typer import Typer

from yoursprotop.cli import (
    cluster,
    fitting,
    importing,
    operating,
    reproducing,
    serving,
    studying,
    training,
    versions,
)
from yoursprotop.errors import UserError
from yoursprotop.settings import share_cores
from yoursprotop.store.space import needing_room
from yoursprotop.terminal import note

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
    training.train,
    training.curves,
    importing.import_model,
    serving.serve,
    cluster.join,
    versions.detect,
    versions.split,
    versions.evaluate,
    versions.explain,
    versions.export,
    versions.export_activations,
    versions.export_labels,
    reproducing.reproduce,
    studying.simulate,
    operating.backup,
    operating.restore,
    operating.rotate_token,
):
    app.command("import" if command is importing.import_model else None)(command)


def main() -> None:
    share_cores()
    try:
        with needing_room("the file"):
            app()
    except (UserError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
