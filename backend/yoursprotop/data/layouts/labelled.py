"""People's own photos: labelled by CSV files where there are any, and else by their folders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from yoursprotop.data.collection import Collection, Photo, Skipped, Split
from yoursprotop.data.layouts import class_folders
from yoursprotop.data.layouts.classes import collected, in_order
from yoursprotop.data.layouts.finder import File, Finder
from yoursprotop.data.layouts.label_table import Claim, NoLabels, read_claims
from yoursprotop.data.listing import files, name_within, subfolders, words
from yoursprotop.data.splits import SPLIT_WORDS, split_in
from yoursprotop.errors import BadInput

TABLE_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
# A folder with no other word in its name stores files, and is no class.
STORAGE_WORDS = {
    *SPLIT_WORDS,
    *("image", "images", "img", "imgs", "photo", "photos", "pictures", "jpg", "jpeg", "png"),
    *("data", "set", "part", "annotations", "labels", "masks"),
}


def read(folder: Path, outermost: Path) -> Collection:
    """Read `folder`, which lies in wrappers up to `outermost`. A table may be in one of those."""
    by_folder = class_folders.photos_in(folder)
    has_classes = _are_classes({photo.label for photo in by_folder})
    root, tables = _tables(folder, outermost, has_classes)
    reasons: dict[Path, str] = {}
    if tables:
        finder = Finder(root)
        claims, reasons = _claims(root, tables, finder, has_classes)
        photos, skipped = _photos(root, claims, finder)
        # A table of a few of the photos in class folders is a note about them.
        if photos and not (has_classes and 2 * len(photos) < len(by_folder)):
            used = {claim.row.header.path for claim in claims}
            rest = [file for file in finder.files if file.path not in used]
            skipped += _unlabelled(rest, photos, reasons)
            return collected("table", photos, skipped, in_order)
    collection = class_folders.read(folder, outermost)
    by_name = {name_within(path.parent, path): reason for path, reason in reasons.items()}
    explained = (replace(s, reason=by_name.get(s.photo, s.reason)) for s in collection.skipped)
    return replace(collection, skipped=tuple(explained))


def _are_classes(folders: set[str]) -> bool:
    """cat_images and dog_images are; train_images and test_images are not."""

    def subject(name: str) -> str:
        own = [word for word in words(name) if word not in STORAGE_WORDS]
        return name if own == words(name) else " ".join(own)

    return len(set(map(subject, folders)) - {""}) > 1


def _tables(folder: Path, outermost: Path, has_classes: bool) -> tuple[Path, list[Path]]:
    """The tables, and the folder that holds both them and the photos."""
    wrappers = [parent for parent in reversed(folder.parents) if parent.is_relative_to(outermost)]
    inner = [] if has_classes else subfolders(folder)
    found = [path for place in (*wrappers, folder, *inner) for path in files(place)]
    # Kaggle's sample_submission.csv looks like labels, but they are made up.
    tables = [
        path
        for path in found
        if path.suffix.lower() in TABLE_SUFFIXES and "submission" not in path.name.lower()
    ]
    books = [path for path in found if path.suffix.lower() in WORKBOOK_SUFFIXES]
    if books and not tables and not has_classes:
        raise BadInput(f"{books[0]} is a workbook; save its sheet of labels as CSV in UTF-8.")
    if tables and (tables[0].parent not in inner or (len(inner) == 1 and not files(folder))):
        return tables[0].parent, tables
    return folder, tables


def _claims(
    root: Path, tables: Sequence[Path], finder: Finder, has_classes: bool
) -> tuple[list[Claim], dict[Path, str]]:
    """The rows of the tables that give labels, and why the others give none."""
    splits = {path: _table_split(root, path) for path in tables}
    evident = [path for path in tables if splits[path] or "label" in path.stem.lower()]
    claims: list[Claim] = []
    problems: dict[Path, NoLabels] = {}
    for some in (evident, [path for path in tables if path not in evident]):
        for path in some:
            try:
                rows = read_claims(path, finder, expected=path in evident or not has_classes)
                claims += (replace(one, split=one.split or splits[path]) for one in rows)
            except NoLabels as error:
                problems[path] = error
        if any(claim.label and claim.split in (None, "train") for claim in claims):
            break
    else:
        if not has_classes:
            if problems:
                raise problems[min(problems, key=lambda path: splits[path] in ("val", "test"))]
            raise BadInput(f"{tables[0]} gives no training photo a label.")
        claims = []
    # A model's members read these, so they must not show the server's paths.
    return claims, {
        path: str(error).replace(str(path), name_within(root, path))
        for path, error in problems.items()
    }


def _table_split(root: Path, table: Path) -> Split | None:
    return split_in(table.stem) or split_in(name_within(root, table.parent))


def _photos(
    root: Path, claims: Sequence[Claim], finder: Finder
) -> tuple[list[Photo], list[Skipped]]:
    spelling = _spelling(claims)
    homes = {path: _table_split(root, path) for path in {c.row.header.path for c in claims}}
    first: dict[str, Claim] = {}
    photos: dict[tuple[str, str], Photo] = {}
    skipped = []
    for claim in claims:
        file = _file(claim, finder, homes[claim.row.header.path] or claim.split or "train")
        if file is None:
            skipped.append(
                Skipped(claim.photo[:255] or "a row", f"{_line(root, claim)}: no such photo.")
            )
        elif claim.label:
            label, earlier = spelling[claim.label], first.setdefault(file.name, claim)
            if label != spelling[earlier.label]:
                raise claim.row.problem(
                    f"{claim.photo!r} is {claim.label!r} here, but {earlier.label!r} in "
                    f"{_line(root, earlier)}. A photo has one class; delete one of the rows."
                )
            split = claim.split or file.split
            photos[file.name, split or "train"] = Photo(file.name, file.path, label, split)
    # Sorting the table must not change the model.
    return [photos[key] for key in sorted(photos)], skipped


def _spelling(claims: Sequence[Claim]) -> dict[str, str]:
    """Cat and cat are one class, spelled as most rows do, but the letters A and a are two."""
    counts = Counter(claim.label for claim in claims)
    usual: dict[str, str] = {}
    return {
        label: usual.setdefault(label.casefold() if len(label) > 1 else label, label)
        for label in sorted(counts, key=lambda label: (-counts[label], label))
    }


def _file(claim: Claim, finder: Finder, home: Split) -> File | None:
    """`home` is the split in whose folder the photo should lie."""
    found = finder.find(claim.photo)
    if finder.splits_share_names and not {"/", "\\"} & set(claim.photo):
        strangers = ("train", "val") if home == "test" else ("test",)
        found = [file for file in found if file.split not in strangers]
    beside = claim.row.header.path.parent
    for fits in (
        lambda file: file.path.is_relative_to(beside),
        lambda file: file.split == home,
        lambda file: file.split is None,
        lambda file: file.path == beside / claim.photo,
        lambda file: claim.photo in (file.path.name, file.path.stem),
    ):
        if len(found) > 1:
            found = list(filter(fits, found)) or found
    if len(found) > 1:
        raise claim.row.problem(
            f"{claim.photo!r} could be {found[0].name} or {found[1].name}. "
            "Write the whole path in the table, or remove one of the files."
        )
    return found[0] if found else None


def _line(root: Path, claim: Claim) -> str:
    return f"{name_within(root, claim.row.header.path)}, line {claim.row.line}"


def _unlabelled(
    found: Sequence[File], photos: Sequence[Photo], reasons: Mapping[Path, str]
) -> Iterator[Skipped]:
    """A whole folder of them, as a competition's test photos are, is named once."""
    labelled = {photo.name for photo in photos}
    by_folder = defaultdict(list)
    for file in found:
        by_folder[file.name.rpartition("/")[0]].append(file)
    for folder, some in by_folder.items():
        rest = [file for file in some if file.name not in labelled]
        if folder and len(rest) == len(some) > 1:
            yield Skipped(folder, f"No table gives a label to its {len(rest):,} files.")
        else:
            for file in rest:
                is_table = file.path.suffix.lower() in TABLE_SUFFIXES
                usual = "Its labels are not used." if is_table else "No table gives it a label."
                yield Skipped(file.name, reasons.get(file.path, usual))
