"""Taking in a network that was trained elsewhere, in the caller's own process."""

from pathlib import Path

from yoursprotop.data.folder import ModelFolder
from yoursprotop.engine.importing import ImportSettings, Tell, import_file
from yoursprotop.files import as_text
from yoursprotop.progress import Report
from yoursprotop.schemas.resources import Fitted
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace


def import_model(
    workspace: Workspace,
    file: Path,
    photos: Path,
    name: str,
    settings: ImportSettings,
    report: Report,
    tell: Tell,
) -> Fitted:
    def fill(draft: ModelFolder) -> None:
        import_file(file, photos, draft, settings, report, tell)

    return local.build(workspace, name, f"Imported from {as_text(file.name)}", fill)
