"""Predictions and their evidence."""

from pydantic import Field

from yoursprotop.schemas.base import Answer, FractionBox, NumberedId, PrototypeId


class Evidence(Answer):
    prototype: PrototypeId
    name: str | None
    box: FractionBox
    activation: float
    weight: float
    contribution: float = Field(description="Activation times weight.")


class ScoreSheet(Answer):
    label: str | None = Field(description="Null when the model abstains: no class scores above 0.")
    score: float = Field(description="The bias plus the evidence's contributions.")
    bias: float = Field(description="0, unless the model is an imported PIP-Net with class biases.")
    evidence: list[Evidence]


class Prediction(ScoreSheet):
    runner_up: ScoreSheet | None


class Explained(Prediction):
    photo: str
    picture: str = Field(description="The file that shows the evidence.")


class TestPhoto(Answer):
    __test__ = False  # not a test case, whatever its name tells pytest

    id: NumberedId
    photo: str
    url: str
    truth: str
    prediction: Prediction = Field(description="On the whole photo.")
