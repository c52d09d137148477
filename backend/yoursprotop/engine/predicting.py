"""Predictions for new photos and for the stored test photos."""

from yoursprotop.concepts import explanation
from yoursprotop.data.pictures import open_upright
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.engine.stored import View
from yoursprotop.errors import NotFound
from yoursprotop.net.head import decide
from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.predictions import Prediction, TestPhoto

WHOLE_TEST_PHOTOS = View("test")


def predict(at: Snapshot, content: bytes) -> Prediction:
    features = at.model.backbone.see(open_upright(content))
    return explanation.predict(at.head, at.classes, features)


def mistakes(at: Snapshot, truth: str | None, window: Window) -> Page[TestPhoto]:
    """The test photos that the version gets wrong or abstains on."""
    label = None if truth is None else at.label_of(truth)
    rows: list[int] = []
    if test := at.held_out(WHOLE_TEST_PHOTOS):
        wrong = decide(test.scores) != test.labels
        rows = (wrong if label is None else wrong & (test.labels == label)).nonzero()[:, 0].tolist()
    return window.page(rows, lambda row: held_out_photo(at, row))


def held_out_photo(at: Snapshot, row: int) -> TestPhoto:
    entries = at.model.catalog.photos["test"]
    test = at.held_out(WHOLE_TEST_PHOTOS)
    if test is None or row >= len(entries):
        raise NotFound(f"This model has no test photo {row}.")
    return TestPhoto(
        id=row,
        photo=entries[row].name,
        url=at.links.photo(at.model.id, entries[row].digest),
        truth=at.classes[entries[row].label],
        prediction=explanation.predict_indexed(test, at.classes, row),
    )
