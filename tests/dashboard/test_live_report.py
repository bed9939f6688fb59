import json
import re

import pytest
from typer.testing import CliRunner

from kappawatch.cli.report import app
from kappawatch.store.labels import label_arrays
from tests.dashboard.support import Visitor, team, token, words
from tests.support import vendors

NAMES = [
    f"{name}.person@corp.example" for name in ("zelda", "yusuf", "xenia", "wanda", "viggo", "ulla", "tariq", "sven")
]
CUT_OR_HIDDEN = """() => [...document.querySelectorAll("main *")].filter((element) => {
  if (element.closest("svg, .pointing, .more") || !element.textContent.trim()) return false;
  const style = getComputedStyle(element);
  const clips = style.overflow !== "visible" &&
    (element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1);
  const edge = (element.closest(".card") ?? document.body).getBoundingClientRect().right;
  return !element.checkVisibility() || clips || element.getBoundingClientRect().right > edge + 1;
}).map((element) => element.outerHTML.slice(0, 80))"""


def section(page, key):
    return re.search(rf'<(section|dl) data-key="{key}".*?</\1>', page, re.DOTALL)[0]


def figures(page, key):
    """Return the figures of each table row in a part of a page, or else of the whole part."""
    part = section(page, key)
    rows = re.findall(r"</th>\s*(<td.*?)</tr>", part, re.DOTALL) or [part]
    return sorted(re.findall(r"−?\d[\d.,]*", words(row.replace("<", " <"))) for row in rows)


@pytest.fixture
def command(service, monkeypatch):
    monkeypatch.setenv("KAPPAWATCH_DATABASE_URL", service.runtime.settings.database_url.get_secret_value())
    return lambda *flags: CliRunner().invoke(app, ["--project", "reviews", *map(str, flags)])


def test_a_report_has_the_dashboards_figures_and_loads_no_label(service, project, monkeypatch):
    service.post_labels(project, vendors.labels(600, 3, japanese=0.2))
    vendors.set_teams(service, project)
    service.score(project)
    anonymous = service.get(f"{project}/report", params={"anonymise": True}).text
    monkeypatch.delattr(label_arrays, "load")
    with Visitor(service, token(service, project, "read")) as reader:
        dashboard, downloaded = reader.read(project), reader.get(f"{project}/report/file?since=&download=true")
        assert f'href="{project}/report' in dashboard
        assert "Open the report" in reader.read(f"{project}/report")
        assert "must end after" in reader.read(f"{project}/report/file", since="2026-02-01", until="2026-01-01")
    assert downloaded.headers["content-disposition"] == 'attachment; filename="reviews-report.html"'
    alerts = service.all(f"{project}/alerts")
    for report in (service.get(f"{project}/report").text, downloaded.text, anonymous):
        for key in ("coefficients", "facts", "raters", "categories", "slices", "teams"):
            assert figures(report, key) == figures(dashboard, key) != [[]]
        assert report.count('<li class="alert">') == len(alerts) > 0


def test_a_report_of_a_period_or_slice_has_its_scores(service, project, command, tmp_path):
    labels = vendors.labels(600, japanese=0.2)
    middle = labels[len(labels) // 2]["labeled_at"]
    service.ok("POST", f"{project}/markers", {"note": "guideline v2", "at": middle})
    judge = [label | {"rater": "judge"} for label in labels[::2]]
    service.ok("PUT", f"{project}/raters/judge", {"role": "model"})
    service.post_labels(project, labels + judge)
    assert (
        json.loads(command("--json").stdout)["questions"]["label"]["scores"]["n_items"] == 600
    )  # nothing is published
    service.score(project)

    for flags, same, n_items in [
        ({"marker": "guideline v2"}, {"since": middle}, 300),
        ({"where": "language:ja"}, {"where": "language:ja"}, 100),
        ({"until": middle, "where": "language:en"}, {"until": middle, "where": "language:en"}, 200),
    ]:
        alpha = service.ok("GET", f"{project}/scores", **same)["krippendorff_alpha"]
        page = service.get(f"{project}/report", params=flags).text
        assert f"{alpha['value']:.2f} {alpha['low']:.2f} to" in words(section(page, "coefficients"))
        given = [part for name, value in flags.items() for part in (f"--{name}", value)]
        found = json.loads(command("--json", *given).stdout)["questions"]["label"]
        assert (found["scores"]["krippendorff_alpha"], found["scores"]["n_items"]) == (alpha, n_items)
        assert [row["n_labels"] for row in found["raters"] if row["role"] == "model"] == [n_items]

    page = service.get(f"{project}/report", params={"where": "language:ja", "examples": 5}).text
    shown = re.findall(r'class="id">i(\d+)<', section(page, "examples"))
    assert [int(number) % 6 for number in shown] == [5] * 5
    assert command("--final", tmp_path / "final.csv", "--where", "language:ja").exit_code == 0
    assert len((tmp_path / "final.csv").read_text().splitlines()) == 101
    assert "separate run" in str(command("--final", tmp_path / "other.csv", "--anonymise").exception)
    assert "own settings" in str(command("--threshold", 0.9).exception)
    assert service.get(f"{project}/report", params={"marker": "v3"}).status_code == 404


def test_an_anonymised_report_holds_no_name(service, project, command):
    service.ok("PUT", project, {"title": "Zelda's reviews"})
    labels = team(("1", "2", "山田", "quentin"), ("yes", "no", "ask Yusuf"))
    for number, label in enumerate(labels):
        label["item_text"] += " Checked by QUENTIN and 山田さん, for Solo."
        label["item_url"] += "?user=quentin"
        label["item_attributes"] = {"by_xenia": "Xenia" if number // 4 % 3 == 1 else "nobody"}
    service.post_labels(project, [*labels, ("item-1", "wanda", "yes")])
    for rater, name, in_team in [("1", NAMES[0], "acme"), ("2", NAMES[1], "acme"), ("quentin", "Q. Xenia", "Solo")]:
        service.ok("PUT", f"{project}/raters/{rater}", {"display_name": name, "team": in_team})
    service.ok("PUT", f"{project}/raters/wanda", {"excluded": True})
    service.ok("POST", f"{project}/markers", {"note": "Retrained Quenty", "at": labels[300]["labeled_at"]})
    service.score(project)

    secrets = ["zelda", "yusuf", "xenia", "quent", "wanda", "山田", "solo", "acme", "corp.example", "tool.example"]
    named = service.get(f"{project}/report", params={"examples": 50}).text.lower()
    assert [name for name in secrets if name not in named] == []
    outputs = [command("--anonymise", *flags).output for flags in ([], ["--json"])]
    for more in ({}, {"marker": "Retrained Quenty"}, {"where": "by_xenia:Xenia"}):
        outputs.append(service.get(f"{project}/report", params={"anonymise": True, "examples": 50, **more}).text)
    for output in outputs:
        assert re.search(r"Rater \d", output)
        assert re.findall(f".{{0,40}}(?:{'|'.join(secrets)}|\\\\u5c71)", output.lower()) == []
    assert re.search(r'<li class="alert">.*Rater \d agrees', outputs[2])


@pytest.mark.parametrize("n_raters", [14, 40])
def test_nothing_is_cut_or_hidden_on_a4(service, project, page, n_raters):
    raters = [f"{number}.{NAMES[number % 8]}" for number in range(n_raters)]
    service.ok("PUT", f"{project}/raters/expert", {"role": "gold"})
    service.score(project, team(["expert", *raters], [f"category {number}" for number in range(12)], n=36))
    page.set_viewport_size({"width": 703, "height": 1000})  # A4 within its margins
    page.emulate_media(media="print")
    page.set_content(service.get(f"{project}/report", params={"examples": 2}).text)
    assert page.evaluate(CUT_OR_HIDDEN) == []
    assert page.locator("[data-key=raters] tbody tr").count() == page.locator(".heat tbody tr").count() == n_raters
    assert page.locator("[data-key=categories] tbody tr").count() == 12


def test_the_settings_page_switches_a_digest_on_and_off(service, project, admin, receiver):
    channel = receiver.subscribe(service, project)
    assert "Next digest Mon" in admin.submit(f"{channel}/digest", {"weekly_digest": "True"})
    assert "Send a weekly digest" in admin.submit(f"{channel}/digest", {"weekly_digest": "False"})
    assert service.ok("GET", channel)["next_digest_at"] is None


def test_an_anonymised_report_hides_names_in_any_script_teams_and_a_starting_marker(service, project, command):
    raters = {"प्रिया": "Blue Acme", "jose": "Blue Acme", "A1B2C3D4": "bolt", "李 明": "bolt", "ana": None}
    labels = team(tuple(raters), ("yes", "no", f"{'x' * 53} Alexandra"), n=90)
    for label in labels:
        label["item_text"] = "प्रिया ने, José, Jose\u0301, A1B2C3D4, 李明说, Anaさん, blue acme, Bolt; a blue banana"
    service.post_labels(project, labels)
    service.post_labels(
        project, [{"item": "1", "rater": "ana", "value": "a", "question": f"by {name}"} for name in ("jose", "bolt")]
    )
    for rater, in_team in raters.items():
        service.ok("PUT", f"{project}/raters/{rater}", {"team": in_team})
    service.ok("PUT", f"{project}/raters/ana", {"display_name": "Alexandra"})
    start = {"note": "Let Quenty go", "at": labels[0]["labeled_at"], "starts_scoring": True}
    service.ok("POST", f"{project}/markers", start)
    service.tick("recompute")

    page = service.get(f"{project}/report", params={"anonymise": True, "examples": 1}).text
    assert "•••••• ने, ••••, •••••, ••••••••, ••说, •••さん, •••• ••••, ••••; a blue banana" in page
    assert 'Scoring starts at the marker "Marker 1"' in words(page)
    assert re.findall("Quenty|Alex", page) == []
    assert len(json.loads(command("--anonymise", "--json").stdout)["questions"]) == 3


def test_a_period_is_judged_against_gold_from_before_it(service, project, command):
    service.ok("PUT", f"{project}/raters/key", {"role": "gold"})
    labels = team(("key", "ana", "ben", "cy"), n=120)
    for label in labels[::4]:
        label["labeled_at"] = "2020-01-01T00:00:00Z"
    service.post_labels(project, labels)
    since = labels[4 * 30 + 1]["labeled_at"]
    found = json.loads(command("--json", "--since", since).stdout)["questions"]["label"]
    assert [row["gold"] and row["gold"]["n_items"] for row in found["raters"] if row["role"] == "human"] == [90] * 3
    assert [flag["subject"] for flag in found["flags"] if flag["against_gold"]] == [["cy"]]


def test_no_quote_or_cut_in_users_text_lets_a_name_into_an_anonymised_sentence(service, project, command):
    categories = ('5" Yusuf', '“a” "b Yusuf', f"{'x' * 52} Mary Yusuf")
    labels = team(("ana", "ben", "yusuf", "agrees"), categories)
    for number, label in enumerate(labels):
        label["item_attributes"] = {f"{'y' * 54} yusuf by": '" Yusuf' if number // 4 % 3 == 1 else "nobody"}
    service.post_labels(project, [*labels, *((f"odd-{n}", "ana", "by Yusuf") for n in range(20))])
    service.ok("PUT", f"{project}/questions/label", {"categories": categories})
    service.tick("recompute")

    page = service.get(f"{project}/report", params={"anonymise": True, "examples": 1}).text
    assert "is not one of the declared categories" in page
    assert '"5" •••••"' in words(page)
    assert re.search(r"Rater \d agrees with", page)  # dots in our own words would give that name away
    assert re.findall("(?i).{0,40}yus", page + command("--anonymise", "--json").stdout) == []
    assert '"5" Yusuf"' in words(service.get(f"{project}/report", params={"since": "2020-01-01"}).text)
