"""The default detector's findings. It reads ten photos for each prototype, so they are kept."""

from contextlib import suppress
from pathlib import Path

from yoursprotop.concepts import mismatch
from yoursprotop.concepts.detection import Finding, ranked
from yoursprotop.concepts.index import Index
from yoursprotop.engine.memo import once_per_index
from yoursprotop.files import Document

SETTINGS = mismatch.Mismatch()


class SavedFindings(Document):
    settings: mismatch.Mismatch
    findings: list[Finding]


@once_per_index
def findings(index: Index, first: Index, file: Path) -> dict[int, Finding]:
    """By prototype, most inconsistent first.

    `file` keeps the first version's, and only what differs from that version is judged anew.
    """
    if index is first:
        found = _saved_or_detected(first, file)
    else:
        same = mismatch.judged_alike(first, index, SETTINGS)
        found = [one for one in findings(first, first, file).values() if one.prototype in same]
        found += mismatch.detect(index, SETTINGS, skipped=same)
    return {one.prototype: one for one in ranked(found)}


def _saved_or_detected(first: Index, file: Path) -> list[Finding]:
    if file.exists():
        saved = SavedFindings.model_validate_json(file.read_bytes())
        if saved.settings == SETTINGS:
            return saved.findings
    found = mismatch.detect(first, SETTINGS)
    with suppress(OSError):  # a full disk is no reason to stop browsing
        SavedFindings(settings=SETTINGS, findings=found).save(file)
    return found
