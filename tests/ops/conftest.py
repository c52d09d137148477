import os
import subprocess

import pytest

from harness.server import COMMAND


@pytest.fixture
def command():
    def run(*arguments, workspace, database_url=None, **variables):
        return subprocess.run(
            [COMMAND, *map(str, arguments), "--workspace", str(workspace)],
            env={**os.environ, "YOURSPROTOP_DATABASE_URL": database_url or "", **variables},
            capture_output=True,
            text=True,
        )

    return run
