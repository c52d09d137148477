"""The command that reproduces the paper's tables and figures."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from yoursprotop.cli.fitting import fit_with_progress
from yoursprotop.cli.options import Backbone, Json, WorkspacePath
from yoursprotop.errors import BadInput, NotFound
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE, open_workspace, require_new_file
from yoursprotop.settings import DEFAULT_BACKBONE
from yoursprotop.terminal import note, progress, show

if TYPE_CHECKING:
    from yoursprotop.experiments.reports import Result
    from yoursprotop.experiments.runs import Dataset
    from yoursprotop.store.workspace import Workspace

Experiment = Literal[
    "table1", "table2", "figure2", "figure4", "figure5", "figure6", "figure7", "figure8"
]
AVERAGED = ("table1", "figure4", "figure5")
WITHOUT_SPLITS = ("table2", "figure2", "figure4")
PAPER_SEEDS = 5


def reproduce(
    experiment: Annotated[Experiment, Argument(metavar="EXPERIMENT", help="One of those above.")],
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="SOURCE...",
            help="For each data set: a folder of photos, a model's name, or names joined by "
            "commas as its seeds. For table2: studies' answers.csv or answers.json.",
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")] = Path(
        "reproduction"
    ),
    seeds: Annotated[
        int | None, Option(min=1, help="5 by default, and 1 for sheets of galleries.")
    ] = None,
    splits: Annotated[
        int | None, Option(min=1, help="10 by default, 30 for figure5 and 1 for figure6.")
    ] = None,
    paper_pets: Annotated[
        bool, Option("--paper-pets", help="Split a Pets folder as the paper does.")
    ] = False,
    backbone: Backbone = DEFAULT_BACKBONE,
    force: Annotated[bool, Option("--force", help="Replace earlier results.")] = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Make one of the paper's tables or figures, as CSV, Markdown and a picture.

    \b
    table1     Accuracy and purity before and after automatic splits
    table2     A user study's results, from its export
    figure2    Inconsistent and consistent galleries
    figure4    Flagged prototypes against the minimal clique size
    figure5    Pattern purity and accuracy against the number of splits
    figure6    A split of each data set, before and after
    figure7    The first five automatic splits, before and after
    figure8    The next five

    A folder of photos is fitted once, and its model is kept in the workspace.
    """
    if not sources:
        needed = "a study's answers.csv" if experiment == "table2" else "photos or a model's name"
        raise BadInput(f"Give {needed}: yoursprotop reproduce {experiment} SOURCE...")
    if splits and experiment in WITHOUT_SPLITS:
        raise BadInput(f"{experiment} makes no splits, so it takes no --splits.")
    if experiment == "table2" and (seeds or paper_pets):
        raise BadInput("table2 reads answers alone, so it takes no --seeds or --paper-pets.")
    out, sources = out.expanduser(), list(dict.fromkeys(sources))
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file; give --out a folder.")
    for suffix in ("csv", "md"):
        require_new_file(out / f"{experiment}.{suffix}", force)
    out.mkdir(parents=True, exist_ok=True)  # a folder that cannot be made should fail early

    from yoursprotop.experiments import reports

    if experiment == "table2":
        from yoursprotop.experiments.table2 import table2

        result = table2([Path(source).expanduser() for source in sources])
    else:
        seeds = seeds or (PAPER_SEEDS if experiment in AVERAGED else 1)
        finder = Sources(open_workspace(workspace), backbone, paper_pets, experiment == "figure5")
        result = _run(experiment, finder.datasets(sources, seeds), splits)
    written = reports.write(result, experiment, out)
    files = ", ".join([written.csv, written.markdown, *written.figures])
    show(written, as_json, reports.page(result), f"Wrote {files}.")


def _run(experiment: Experiment, datasets: Sequence["Dataset"], splits: int | None) -> "Result":
    from yoursprotop.experiments import figure2, figure4, figure5, figures6to8, table1

    experiments: dict[Experiment, Callable[..., Result]] = {
        "table1": table1.table1,
        "figure2": figure2.figure2,
        "figure4": figure4.figure4,
        "figure5": figure5.figure5,
        "figure6": figures6to8.figure6,
        "figure7": figures6to8.figure7,
        "figure8": figures6to8.figure8,
    }
    with progress() as report:
        chosen = {"splits": splits} if splits else {}
        return experiments[experiment](datasets, report=report, **chosen)


@dataclass(frozen=True)
class Sources:
    """Turns the arguments into models. All are checked before the first is fitted."""

    workspace: "Workspace"
    backbone: str
    paper_pets: bool
    need_part_maps: bool

    def datasets(self, sources: Sequence[str], seeds: int) -> list["Dataset"]:
        found = [self._find(source) for source in sources]
        folders = {one: self._photos(one) for one in found if isinstance(one, Path)}
        if self.paper_pets and all(given == used for given, used in folders.items()):
            raise BadInput(
                "--paper-pets needs the folder of Oxford-IIIT Pet among the sources. A model "
                "keeps the split that it was made with."
            )
        names = [(self._fitted(folders[one]),) if isinstance(one, Path) else one for one in found]
        return [self._dataset(some, seeds) for some in dict.fromkeys(names)]

    def _find(self, source: str) -> Path | tuple[str, ...]:
        from yoursprotop.files import as_text

        known, name, folder = self._models(), as_text(source), Path(source).expanduser()
        if name in known:
            if folder.is_dir():
                note(f"Using the model {name!r}. For the folder of that name, give ./{name}.")
            return (name,)
        if source and folder.exists():
            return folder
        names = tuple(dict.fromkeys(one.strip() for one in name.split(",")))
        if unknown := [one for one in names if one not in known]:
            raise NotFound(
                f"{unknown[0]!r} is neither a folder nor a model. The workspace has "
                f"{', '.join(map(repr, known)) or 'no models'}."
            )
        return names

    def _photos(self, folder: Path) -> Path:
        from yoursprotop.data.layouts import read_collection
        from yoursprotop.experiments.figure5 import without_part_maps
        from yoursprotop.experiments.pets import write_paper_split
        from yoursprotop.service.demonstration import name_for

        collection = read_collection(folder)
        if self.need_part_maps and not any(photo.part_map for photo in collection.photos):
            raise without_part_maps(str(folder))
        if not (self.paper_pets and collection.layout == "pets"):
            return folder
        resplit = self.workspace.path / "collections" / name_for(folder) / "pets-paper"
        write_paper_split(collection, resplit)
        note(f"The paper's split of Pets is in {resplit}, for `train` and `import` too.")
        return resplit

    def _fitted(self, photos: Path) -> str:
        from yoursprotop.service.demonstration import name_for

        name = name_for(photos)
        if self.backbone != DEFAULT_BACKBONE:
            name += f"-{hashlib.sha256(ascii(self.backbone).encode()).hexdigest()[:4]}"
        if name not in self._models():
            note(f"Fitting {photos} as the model {name!r}, which later runs reuse.")
            fit_with_progress(photos, name, self.backbone, 0, self.workspace.path)
        return name

    def _dataset(self, names: Sequence[str], seeds: int) -> "Dataset":
        from yoursprotop.engine.stored import StoredModel
        from yoursprotop.experiments.runs import Dataset

        ids, shelf = self._models(), self.workspace.shelf
        models = {name: StoredModel(ids[name], shelf.model(ids[name])) for name in names}
        if len(models) > 1:
            return Dataset.of_models(models)
        return Dataset.of_model(names[0], models[names[0]], seeds)

    def _models(self) -> dict[str, str]:
        from yoursprotop.service import models

        return {model.name: model.id for model in models.models(self.workspace)}
