import json
from pathlib import Path

import pytest
from PIL import Image
from pytest import approx

from tests.cli.test_commands import answer, run  # noqa: F401
from tests.conftest import BACKBONE
from yoursprotop.data.creatures import write_creatures
from yoursprotop.experiments import runs

# ruff: noqa: F811


def test_a_seed_is_fitted_once_for_every_experiment(run, tmp_path, monkeypatch):
    seeds, fit = [], runs.fitted_head
    monkeypatch.setattr(
        runs, "fitted_head", lambda model, seed, report: seeds.append(seed) or fit(model, seed)
    )
    common = ("creatures", "--seeds", 2, "--splits", 2, "--out", tmp_path)
    table, figure = (answer(run, "reproduce", one, *common) for one in ("table1", "figure5"))
    assert seeds == [1]
    assert table["rows"][0]["model_pattern_purity_std"] > 0
    assert [(row["method"], row["splits"], row["seeds"]) for row in figure["rows"]] == [
        (method, splits, 2) for method in ("paper", "nested") for splits in (1, 2)
    ]
    assert "| creatures | nested | 2 |" in Path(figure["markdown"]).read_text(encoding="utf-8")
    assert Image.open(*figure["figures"]).format == "PNG"


def test_a_folder_is_fitted_once_and_models_can_be_seeds(run, tmp_path):
    write_creatures(tmp_path / "few", classes=6, train=2, test=1)
    table = ("reproduce", "table1", "--splits", 1, "--out", tmp_path, "--force")
    folder = (tmp_path / "few", "--seeds", 1, "--backbone", BACKBONE, "--json")
    (_, output, first), (_, again, second) = run(*table, *folder), run(*table, *folder)
    assert ("Reading photos" in first, "Reading photos" in second, again) == (True, False, output)

    few = json.loads(output)["rows"][0]
    other = answer(run, "evaluate", "creatures")
    both = answer(run, *table, f"creatures,{few['data']}")["rows"][0]
    assert both["seeds"] == 2
    assert both["accuracy"] == approx((other["accuracy"] + few["accuracy"]) / 2)
    purities = other["pattern_purity"], few["model_pattern_purity"]
    assert both["model_pattern_purity"] == approx(sum(purities) / 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("table1", "Give photos or a model's name"),
        ("table1 {photos} nope", "'nope' is neither a folder nor a model"),
        ("table1 creatures,nope", "The workspace has 'creatures'"),
        ("table1 creatures --paper-pets", "needs the folder of Oxford-IIIT Pet"),
        ("figure4 creatures --splits 3", "takes no --splits"),
        ("figure5 {photos}/train", "has no part maps"),
        ("figure2 creatures", "figure2.md exists already"),
        ("table2 creatures", "Give a study's answers.csv"),
        ("table2 {photos}/creatures.json", "study is missing"),
    ],
)
def test_a_mistake_is_named_before_anything_is_fitted(run, tmp_path, creatures, arguments, cause):
    (tmp_path / "figure2.md").write_text("An earlier result")
    words = (word.format(photos=creatures) for word in arguments.split())
    code, output, messages = run("reproduce", *words, "--out", tmp_path, "--json")
    assert (code, output) == (1, "")
    assert cause in messages
    assert "Fitting" not in messages
