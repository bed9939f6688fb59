"""What the report says of a low team, harsh raters and models."""

from pathlib import Path

import pandas as pd
from typer.testing import CliRunner

from kappawatch.cli.report import app
from tests.dashboard.support import words
from tests.scoring.test_raters import judges
from tests.support.data import Team


def reported(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--html", "page.html"])
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split()), words(Path("page.html").read_text(encoding="utf-8"))


def test_snow_rte_names_its_four_guessers_and_blames_nobody_else(data_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    summary, page = reported(data_folder / "snow_rte" / "labels.csv")
    for text in (summary, page):
        assert "Clearly worse than the others: r013 (0.00), r010 (0.00), r007 (0.01) and r011 (0.13)." in text
        assert "raters below the threshold share the others’ level" in text
    assert page.count("Like the others") > 100


def test_models_are_ranked_against_the_margin_and_a_codebook_merges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    team = Team(3)
    humans = [tuple(label.values()) for label in team.label(300, 0.9, timed=False)]
    rows = [*humans, *judges(team, {"weak": 0.2, "strong": 0.9}, [300, 300])]
    pd.DataFrame(rows, columns=["item", "rater", "label"]).to_csv("labels.csv", index=False)
    roles = '[raters]\nweak = "model"\nstrong = "model"\n'
    (tmp_path / "book.toml").write_text(f'{roles}[questions.label]\nmerge = [["negative", "neutral"]]\n')
    summary, page = reported("labels.csv", "--codebook", "book.toml", "--model-margin", "0.2")
    assert "1. strong. Like for like it is as good as a rater" in summary
    assert "2. weak. Like for like it is worse than a rater, by more than the margin of 0.20" in summary
    assert page.index("As good as a rater") < page.index("Worse than a rater")
    assert "negative or neutral" in page
