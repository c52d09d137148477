"""What a user study asks of a version."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from yoursprotop.concepts import splitting
from yoursprotop.concepts.postings import Postings
from yoursprotop.concepts.purity import parts_in, pattern
from yoursprotop.engine.changing import gathered, save, split_as_asked
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.errors import BadInput
from yoursprotop.labels import LEAST_PATCHES, OTHER, DetectorName, Method
from yoursprotop.net.geometry import corner, patch_box
from yoursprotop.schemas.changes import Outcome, Split
from yoursprotop.schemas.studies import Annotations
from yoursprotop.schemas.studies_materials import Material, Materials, Tile, Trial


def materials(
    at: Snapshot, chosen: Sequence[int] | None, count: int, method: Method, detector: DetectorName
) -> Materials:
    """Of the `chosen` prototypes, or else of the `count` most inconsistent."""
    findings = at.detected(detector)
    flagged = [one for one in findings if splitting.can_split(at.index, one, method)]
    if not chosen and not flagged:
        raise BadInput(
            f"The detector flags no prototype that the {method} method can split. Choose the "
            "study's prototypes yourself."
        )

    def material(prototype: int) -> Material:
        splitting.require_method(at.index, prototype, method)
        tiles, finding = _tiles(at, at.index.of(prototype)), findings.get(prototype)
        if len(tiles) < 2 * LEAST_PATCHES:
            raise BadInput(
                f"Prototype {prototype} shows in {len(tiles)} photos; a split needs "
                f"{2 * LEAST_PATCHES}."
            )
        return Material(
            prototype=prototype,
            inconsistency=finding.inconsistency if finding else 0,
            suggested=finding.labels if finding else {},
            tiles=tiles,
        )

    return Materials(items=list(map(material, dict.fromkeys(chosen or flagged[:count]))))


def trial(at: Snapshot, change: Split) -> Trial:
    """The new prototypes' galleries, without the remainder's. No version is saved."""
    done = split_as_asked(at.index, change)
    galleries = {
        label: _tiles(at, done.index.postings[child])
        for label, child in done.into.items()
        if label != OTHER
    }
    return Trial(galleries=galleries, converged=done.converged)


def replay(at: Snapshot, changes: Sequence[Split], summary: str, version: str) -> Outcome:
    """Make each split on top of the last, and save them as one version."""

    def splits() -> Iterator[splitting.Split]:
        index = at.index
        for change in changes:
            done = split_as_asked(index, change)
            index = done.index
            yield done

    return save(at, gathered(at, splits(), len(changes), summary), version)


def annotations(at: Snapshot, prototypes: Sequence[int], detector: DetectorName) -> Annotations:
    """The parts in every patch where these prototypes fire."""
    training = at.model.catalog.photos["train"]
    has_points = any(entry.points for entry in training)
    if not has_points and not any(entry.has_part_map for entry in training):
        findings = at.detected(detector)
        found = (findings[one].labels for one in prototypes if one in findings)
        groups = {patch: [label] for labels in found for patch, label in labels.items()}
        return Annotations(source="detector", parts=groups)

    part_map = lru_cache(maxsize=1)(at.model.part_map)  # patches come photo by photo

    def parts(patch: int) -> list[str]:
        entry, cell = at.locate(patch)
        box = patch_box(cell, at.grid)
        if entry.has_part_map and not has_points:
            return sorted(map(str, pattern(part_map(entry.digest), box)))
        return sorted(parts_in(entry.points, box))

    patches = sorted({patch for one in prototypes for patch in at.index.of(one).patches.tolist()})
    source = "points" if has_points else "part_maps"
    return Annotations(source=source, parts={patch: parts(patch) for patch in patches})


def _tiles(at: Snapshot, postings: Postings) -> list[Tile]:
    def tile(patch: int) -> Tile:
        entry, cell = at.locate(patch)
        return Tile(id=patch, photo=entry.name, digest=entry.digest, corner=corner(cell, at.grid))

    return list(map(tile, postings.gallery.patches.tolist()))
