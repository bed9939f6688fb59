"""What the manual points to exists: pages, headings, images and source files."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCE_FOLDERS = ("service", "workers", "migrations", "tests", "benchmarks", "docs", ".ci")
# A module, or a folder with its closing slash. It may stand alone or in a command.
SOURCE_PATH = re.compile(r"(?:^|(?<= ))[\w.]+(?:(?:/[\w.]+)*(?:\.py|/))(?= |$)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    target = page.parent / link.path if link.path else page
    return target.exists() and (not link.fragment or link.fragment in anchors(target))


@pytest.fixture(scope="module")
def source_paths():
    found = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    # A folder counts by its files, since one that was moved can leave its __pycache__ behind.
    return [f"/{path.relative_to(ROOT).as_posix()}" for path in found if path.is_file() and path.suffix != ".pyc"]


@each_page
def test_relative_links_and_anchors_exist(page):
    links = [urlsplit(address) for address in re.findall(r"\]\(([^)]+)\)", prose(page))]
    assert [link.geturl() for link in links if not link.scheme and not leads_somewhere(page, link)] == []


@each_page
def test_source_paths_exist(page, source_paths):
    """A page may name a path from any folder above it, as in `store/db/tables/`."""
    named = [path for code in re.findall(r"`([^`]+)`", prose(page)) for path in SOURCE_PATH.findall(code)]
    assert [name for name in named if not any(f"/{name}" in path for path in source_paths)] == []
