"""The commands that work on one version."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from yoursprotop.cli.options import Force, Json, Seed, VersionName, WorkspacePath
from yoursprotop.labels import DEFAULT_DETECTOR, DEFAULT_METHOD, DetectorName, Method
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE, existing_workspace, require_new_file
from yoursprotop.terminal import note, show

if TYPE_CHECKING:
    from yoursprotop.engine.operations import Operations
    from yoursprotop.store.workspace import Workspace

Detector = Annotated[DetectorName, Option(help="cliques is the paper's Algorithm 1.")]
Table = Annotated[Path, Argument(help="The CSV file to write.")]


def detect(
    version: VersionName,
    detector: Detector = DEFAULT_DETECTOR,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Rank the prototypes that seem to mix two things."""
    _, at = _opened(workspace, version)
    found = at.suggestions(detector)
    show(
        found,
        as_json,
        f"{len(found.items)} of {len(at.head.listed)} prototypes flagged.",
        *(
            f"  prototype {one.prototype:<5} inconsistency {one.inconsistency:.3f}"
            for one in found.items
        ),
    )


def split(
    version: VersionName,
    auto: Annotated[int, Option(min=1, max=1000, metavar="N", help="How many to split.")],
    method: Annotated[
        Method, Option(help="nested leaves the others as they are.")
    ] = DEFAULT_METHOD,
    detector: Detector = DEFAULT_DETECTOR,
    seed: Seed = 0,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Split the N most inconsistent prototypes along the detector's suggestions."""
    opened, at = _opened(workspace, version)

    from yoursprotop.schemas.changes import AutoSplit
    from yoursprotop.service import local

    outcome = local.change(
        opened, at, AutoSplit(count=auto, method=method, detector=detector, seed=seed)
    )
    if len(outcome.splits) < auto:
        note(f"The detector flags only {len(outcome.splits)} that the {method} method can split.")
    lines = (
        f"Prototype {one.prototype} became {' and '.join(map(str, one.into))}"
        f"{'' if one.converged else ' (did not converge)'}."
        for one in outcome.splits
    )
    show(outcome, as_json, *lines, f"The new version is {outcome.version}.")


def evaluate(
    version: VersionName, workspace: WorkspacePath = DEFAULT_WORKSPACE, as_json: Json = False
) -> None:
    """Score a version on the test photos."""
    metrics = _opened(workspace, version)[1].metrics()
    known = ((name.replace("_", " "), value) for name, value in metrics if value is not None)
    show(metrics, as_json, *(f"{name:<26}{round(value, 4)}" for name, value in known))


def explain(
    version: VersionName,
    photos: Annotated[list[Path], Argument(metavar="PHOTO...")],
    out: Annotated[
        Path | None, Option(help="The pictures' folder; by default, the workspace's explanations.")
    ] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Classify photos, and draw the evidence for each."""
    opened, at = _opened(workspace, version)

    from yoursprotop.engine.exporting import explain_into
    from yoursprotop.schemas.base import Page

    items = explain_into(at, photos, out or opened.path / "explanations")
    lines = (
        f"{one.photo}: {one.label or 'no answer'} (score {one.score:.2f}); see {one.picture}"
        for one in items
    )
    show(Page(items=items, next=None), as_json, *lines)


def export(
    version: VersionName,
    file: Annotated[Path, Argument(help="The bundle to write, such as birds.safetensors.")],
    force: Force = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Save a version as one file that predicts with no server or workspace."""
    require_new_file(file, force)
    _, at = _opened(workspace, version)
    at.export(file)
    _wrote(file, at, as_json, f"Open it in Python with yoursprotop.load({str(file)!r}).")


def export_activations(
    version: VersionName,
    file: Table,
    force: Force = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Save how strongly each prototype shows in each photo."""
    require_new_file(file, force)
    _, at = _opened(workspace, version)

    from yoursprotop.engine import activations

    activations.save(at, file)
    _wrote(file, at, as_json, "It has a row for each photo and a column for each prototype.")


def export_labels(
    version: VersionName,
    file: Table,
    force: Force = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Save everyone's labels, on all versions of this version's model."""
    require_new_file(file, force)
    opened, at = _opened(workspace, version)

    from yoursprotop.service import label_records

    label_records.save(opened, at, file)
    _wrote(file, at, as_json, "It has a row for each label.")


def _wrote(file: Path, at: "Operations", as_json: bool, remark: str) -> None:
    from yoursprotop.files import as_text
    from yoursprotop.schemas.resources import Exported

    show(Exported(file=as_text(file), version=at.version), as_json, f"Wrote {file}. {remark}")


def _opened(workspace: Path, version: str) -> tuple["Workspace", "Operations"]:
    opened = existing_workspace(workspace)

    from yoursprotop.service import local

    return opened, local.open_version(opened, version)
