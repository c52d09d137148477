"""What a training keeps in its model's folder. The API reads it, so there is no torch here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from yoursprotop.data.folder import ModelFolder
from yoursprotop.files import Document, publishing
from yoursprotop.schemas.training import Epoch
from yoursprotop.spreadsheet import as_csv
from yoursprotop.training.pipnet.recipe import Recipe

PANELS = {
    "alignment_loss": "Alignment loss",
    "tanh_loss": "Tanh loss",
    "class_loss": "Class loss",
    "loss": "Weighted sum",
    "accuracy": "Accuracy on training views",
    "prototypes_per_class": "Prototypes a class",
}


class History(Document):
    """Its format covers the table and the picture, which are made from it."""

    backbone: str
    recipe: Recipe
    epochs: tuple[Epoch, ...]


@dataclass(frozen=True)
class TrainingFiles:
    folder: ModelFolder

    @property
    def checkpoints(self) -> Path:
        return self.folder.path / "checkpoints"

    @property
    def history(self) -> Path:
        return self.folder.path / "training.json"

    @property
    def table(self) -> Path:
        return self.folder.path / "curves.csv"

    @property
    def picture(self) -> Path:
        return self.folder.path / "curves.png"

    def read(self) -> History:
        return History.model_validate_json(self.history.read_bytes())

    def save(self, history: History) -> None:
        history.save(self.history)
        with publishing(self.table) as scratch:
            scratch.write_text("".join(as_csv(Epoch, [history.epochs])), "utf-8", newline="")
        with publishing(self.picture) as scratch:
            _draw(history.epochs, scratch)


def _draw(epochs: Sequence[Epoch], file: Path) -> None:
    from matplotlib.figure import Figure  # slow to import, and the API only reads
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(12, 6.5), layout="constrained")
    phases = {one.phase: [e for e in epochs if e.phase == one.phase] for one in epochs}
    panels = figure.subplots(2, 3, sharex=True).flatten()
    for panel, (name, title) in zip(panels, PANELS.items(), strict=True):
        for phase, some in phases.items():
            panel.plot([e.epoch for e in some], [getattr(e, name) for e in some], ".-", label=phase)
        panel.set_title(title)
        panel.set_ylim(bottom=0)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.supxlabel("Epoch")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(file)
