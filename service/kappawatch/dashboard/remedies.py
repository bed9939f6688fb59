"""The pages on which each fault is put right."""

from typing import NamedTuple

from kappawatch.alerting import data_faults
from kappawatch.alerting.notifications import Finding
from kappawatch.dashboard.links import Links


class _Remedy(NamedTuple):
    text: str
    page: str
    anchor: str = ""
    needs_a_manager: bool = False


_SOURCES = _Remedy("Check the sources", "sources", "#current", needs_a_manager=True)
_DECLARE = _Remedy("Declare the question", "settings", "#questions", needs_a_manager=True)
_RATERS = _Remedy("Exclude a rater", "settings", "#raters", needs_a_manager=True)
_OF_A_QUESTION = {
    data_faults.CODES: [_DECLARE, _RATERS],
    data_faults.OUTLIERS: [_Remedy("Read the items", "items"), _DECLARE],
    data_faults.UNSCORED: [_DECLARE],
    data_faults.SCALE: [_DECLARE],
    data_faults.TIE_BREAKS: [
        _Remedy("Set the labels scored per item", "settings", "#score-first", needs_a_manager=True),
        _RATERS,
    ],
    data_faults.OVERLAP: [_Remedy("See where to add overlap", "next")],
    data_faults.ONE_ANSWER: [_Remedy("Download the labels to check them", "export", "#labels")],
}


def of_fault(fault: Finding, links: Links, *, manages: bool) -> list[tuple[str, str]]:
    """Return the text and address of each remedy that the visitor may open, the likeliest first."""
    found = _OF_A_QUESTION[fault.subject[0]] if fault.question is not None else [_SOURCES]
    return [
        (remedy.text, links.to(remedy.page, question=fault.question, window="all") + remedy.anchor)
        for remedy in found
        if links.slug and (manages or not remedy.needs_a_manager)
    ]
