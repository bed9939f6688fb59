import csv

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.domain.errors import InvalidInputError


def report(*arguments):
    return CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False)


def test_report_writes_final_labels_and_replaces_only_its_own_file(tmp_path):
    labels, final = tmp_path / "labels.csv", tmp_path / "final.csv"
    content = "item,rater,label\n1,ann,cat\n1,bo,cat\n1,cy,dog\n2,ann,dog\n2,bo,dog\n3,bo,dog\n"
    labels.write_text(content)
    report(labels, "--final", final, "--final-question", "label")
    assert f"Wrote {final}" in report(labels, "--final", final, "--final-answers").stderr
    rows = csv.DictReader(final.read_text(encoding="utf-8-sig").splitlines())
    found = [(row["item"], row["value"], row["decided_by"], row["rater.cy"]) for row in rows]
    assert found == [("1", "cat", "consensus", "dog"), ("2", "dog", "consensus", ""), ("3", "dog", "single", "")]

    for name, cause in {"labels.csv": "may hold labels", "out.xlsx": "must end in", "out.json": "no list of"}.items():
        with pytest.raises(InvalidInputError, match=cause):
            report(labels, "--final", tmp_path / name)
    assert labels.read_text() == content and not (tmp_path / "out.json").exists()
