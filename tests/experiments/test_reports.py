import csv

from pytest import approx

from yoursprotop.experiments import plots, reports
from yoursprotop.experiments.table1 import Scores


def test_a_table_has_the_mean_and_deviation_over_seeds_and_keeps_names_as_text(tmp_path):
    name = "=a|b $^$"
    seeds = [{"accuracy": one, "model_purity": None} for one in (0.5, 0.7, None, 0.9)]
    row = Scores.over(seeds, data=name, method="paper")
    figure = plots.styled(plots.dots)("", [(name, "red", row)], {"accuracy": "Accuracy"}, 3)
    reports.write(reports.Result("Title", [row], [name], {"": figure}), "table", tmp_path)

    (saved,) = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    assert (saved["data"], saved["seeds"], saved["model_purity"]) == (f"'{name}", "4", "")
    assert (float(saved["accuracy"]), float(saved["accuracy_std"])) == approx((0.7, 0.2))
    assert (tmp_path / "table.md").read_text(encoding="utf-8").splitlines()[2:] == [
        "| Data | Method | Accuracy |",
        "| --- | --- | --- |",
        r"| =a\|b \$^\$ | paper | 70.0% ± 20.0% |",
        "",
        r"- =a\|b \$^\$",
    ]
