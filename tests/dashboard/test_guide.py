"""Follows docs/guide.md on the demo's labels, so that the guide stays true."""

import html
import re
import shutil
import subprocess
from itertools import chain, islice
from pathlib import Path

from kappawatch.cli import demo_labels
from kappawatch.domain import clock
from tests.dashboard.support import Preview
from tests.support.servers import missing
from tests.support.service import ADMIN_TOKEN

GUIDE = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
DEMO = "/projects/demo"
BATCHES = (1_550, 250)  # items: those of the demo's first recompute, and the rest of its first half minute


def start_demo(service):
    service.create_project("demo", title="Product reviews (simulated)")
    items = demo_labels.reviews()
    for n_items in BATCHES:
        labels = chain.from_iterable(islice(items, n_items))
        service.score(DEMO, [label | {"labeled_at": clock.now().isoformat()} for label in labels])
    spans = service.create_project("demo-spans", title="Delivery notes (simulated)")
    assert service.score(spans, chain.from_iterable(demo_labels.delivery_notes()))["status"] == "ok"
    assert service.all(f"{spans}/alerts") == []
    for project, values in ((DEMO, {"garden", "kitchen", "toys"}), (spans, {"chat", "email"})):
        assert {row["value"] for row in service.all(f"{project}/slices") if row["status"] == "ok"} == values


def example(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def captions(page):
    """Return each element's own text, so that a word within a sentence does not pass for a button."""
    return {" ".join(html.unescape(text).split()).strip(" :→") for text in re.split(r"<[^>]*>", page)}


def test_the_guides_steps_work_and_its_bold_words_stand_on_the_pages(service, admin, receiver, tmp_path):
    start_demo(service)
    alerts = {alert["subject"][0]: alert for alert in service.all(f"{DEMO}/alerts")}
    assert set(alerts) == {"rater-5", "sarcastic"}
    for window, status in (("all", "ok"), ("recent", "confirmed")):
        (rater,) = service.all(f"{DEMO}/raters", rater="rater-5", window=window)
        assert rater["status"] == status

    assert "over all labels, but not lately" in admin.read(f"{DEMO}/rater", rater="rater-5")

    receiver.subscribe(service, DEMO)
    admin.submit(f"{DEMO}/markers", {"note": "Guideline v2"})
    preview = Preview(admin, DEMO, example("csv"), "ann.csv")
    assert re.search(r"`(\d+ new, .*?)`", GUIDE)[1] in preview.confirm()
    service.tick()

    tabs = ("alerts", "raters", "categories", "slices", "items", "review", "export", "sources", "settings")
    subjects = ("rater?rater=rater-5&window=recent", "category?category=sarcastic")
    paths = ["/", DEMO, *(f"{DEMO}/{page}" for page in tabs + subjects)]
    shown = captions(preview.html).union(*(captions(admin.read(path)) for path in paths))
    bold = {" ".join(words.split()) for words in re.findall(r"\*\*(.+?)\*\*", GUIDE, re.DOTALL)}
    assert bold
    assert bold - shown == set()

    (imported,) = service.all(f"{DEMO}/imports")
    assert "2 labels removed" in admin.submit(f"{DEMO}/imports/{imported['id']}/undo")
    admin.submit(f"{DEMO}/settings/rater?rater=rater-5", {"role": "human", "excluded": "true"})
    service.tick()
    assert service.ok("GET", f"{DEMO}/alerts/{alerts['rater-5']['id']}")["resolution"] == "excluded"

    if not shutil.which("curl"):
        missing("curl is not installed: apt-get install curl")
    export = example("sh").replace("http://127.0.0.1:8000", service.address)
    subprocess.run(["sh", "-ec", f"TOKEN={ADMIN_TOKEN}; export no_proxy=127.0.0.1; {export}"], cwd=tmp_path, check=True)
    rows = {file.name: len(file.read_bytes().splitlines()) - 1 for file in tmp_path.glob("*.csv")}
    items = sum(BATCHES)
    assert rows == {"labels.csv": 3 * items, "final.csv": items, "raters.csv": 8}
