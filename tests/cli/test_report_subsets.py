"""Slices and teams in the report of a file."""

from typer.testing import CliRunner

from kappawatch.cli.main import app
from tests.support import vendors


def test_a_report_with_a_low_slice_is_not_plain_ok(tmp_path):
    lines = [
        ",".join(
            [
                *map(each.get, ("item", "rater", "value")),
                each["item_attributes"]["language"],
                vendors.TEAM_OF[each["rater"]],
            ]
        )
        for each in vendors.labels(japanese=0.2)
    ]
    file, page = tmp_path / "labels.csv", tmp_path / "report.html"
    file.write_text("\n".join(["item,rater,label,language,vendor", *lines]), encoding="utf-8")
    flags = ["--attribute", "language", "--team", "vendor", "--html", str(page), "--check"]
    result = CliRunner().invoke(app, ["report", str(file), *flags], env={"COLUMNS": "110"})
    assert result.exit_code == 3, result.output
    assert "low slice" in result.output
    assert "low by the kappa paradox" in result.output
    assert "within acme: alpha" in result.output
    assert "The team agrees well enough overall, but" in page.read_text(encoding="utf-8")
    assert 'data-key="acme bolt"' in page.read_text(encoding="utf-8")
