"""A project's tabs: a few sections in the order of the work, each with the pages that have something to show."""

from dataclasses import dataclass

from kappawatch.dashboard.health import ProjectHealth

# The title of each page by its address, under its section's. A section opens on the first page that is shown.
_SECTIONS = {
    "Overview": {"": "Overview"},
    "Alerts": {"alerts": "Alerts"},
    "Scores": {"raters": "Raters", "categories": "Categories", "pairs": "Pairs", "slices": "Slices", "teams": "Teams"},
    "Review": {"review": "Queue", "items": "Disputed items", "rulings": "Rulings"},
    "Export": {"export": "Labels", "report": "Report"},
    "Setup": {"sources": "Sources", "settings": "Settings", "planner": "Planner"},
}


@dataclass(frozen=True)
class TabSection:
    title: str
    pages: dict[str, str]  # titles by address

    @property
    def first_page(self) -> str:
        return next(iter(self.pages))


def sections(health: ProjectHealth, current: str | None, *, manages: bool) -> list[TabSection]:
    """Return the sections to show. The current page keeps its tab even if it is empty."""
    hidden = _empty_pages(health)
    if not manages:
        hidden |= {"sources", "settings"}
    found = []
    for title, pages in _SECTIONS.items():
        shown = {page: name for page, name in pages.items() if page == current or page not in hidden}
        if list(shown) == ["planner"]:  # nothing can be set up there
            found.append(TabSection(shown["planner"], shown))
        elif shown:
            found.append(TabSection(title, shown))
    return found


def _empty_pages(health: ProjectHealth) -> set[str]:
    """Return the pages that are empty for every question, so that the tabs stay put when the question is switched."""
    is_filled = {
        "alerts": bool(health.questions or health.has_channels or health.alerts),
        "raters": "raters" in health.filled_lists,
        "pairs": "raters" in health.filled_lists,  # any two can be compared there
        "categories": "categories" in health.filled_lists,
        "slices": health.has_slices,
        "teams": health.has_teams,
    }
    is_filled |= dict.fromkeys(_SECTIONS["Review"] | _SECTIONS["Export"], bool(health.questions))
    return {page for page, filled in is_filled.items() if not filled}
