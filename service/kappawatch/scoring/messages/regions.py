"""Sentences on why spans or boxes do not match. Each cause needs its own advice."""

from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import RegionScale
from kappawatch.scoring.messages.wording import counted, named, read_those
from kappawatch.scoring.results import CauseName, Mistake

# {rater} is compared with {others}. The categories are those of the `Mistake`.
_OF_A_RATER: dict[CauseName, str] = {
    "misses": "{rater} misses regions marked by {others} ({share} of the differences), above all {theirs}",
    "invents": "{rater} adds regions not marked by {others} ({share} of the differences), above all {own}",
    "relabels": (
        "{rater} marks the same place as {others} with another label ({share} of the differences), above all {own} "
        "for {theirs}"
    ),
    "bounds": "{rater} draws other boundaries than {others} ({share} of the differences), above all for {own}",
}
_OF_A_TEAM: dict[CauseName, str] = {
    "misses": "one rater marks a region where another marks nothing ({share} of the unmatched regions)",
    "relabels": "they give the same place different labels ({share} of the unmatched regions)",
    "bounds": "they find the same thing but bound it differently ({share} of the unmatched regions)",
}
_STEPS: dict[CauseName, str] = {
    "misses": "go over what must be marked",
    "invents": "go over what is to be left unmarked",
    "relabels": "give the guideline examples that tell the two apart",
    "bounds": "go over where such a region begins and ends",
}
_NOUNS: dict[RegionScale, tuple[str, str]] = {"spans": ("span", "spans"), "boxes": ("box", "boxes")}


def answer_in_words(scale: RegionScale, n_regions: int) -> str:
    """Return a phrase such as "3 boxes" or "no spans"."""
    one, many = _NOUNS[scale]
    return counted(1, one) if n_regions == 1 else f"{n_regions or 'no'} {many}"


def advise_rater(rater: str, others: str, mistake: Mistake) -> str:
    """Return the cause and the next step for a rater whose commonest mistake against the `others` is this."""
    return f"Most often {_of_a_rater(rater, others, mistake)}. {_step(mistake)}"


def describe_teams(team: str, other: str, mistake: Mistake) -> str:
    """Return a sentence on how a team most often differs from the `other`."""
    return f"Most often {_of_a_rater(team, other, mistake)}: on {counted(mistake.n_items, 'item')}."


def advise_project(mistake: Mistake) -> str:
    """Return the cause and the next step for raters who most often differ in this way."""
    categories = " and ".join(dict.fromkeys(quoted(name) for name in (mistake.picks, mistake.others_pick) if name))
    return f"Most often {_of_a_team(mistake)}, above all with {categories}. {_step(mistake)}"


def advise_category(mistake: Mistake) -> str:
    """Return the cause and the next step for a category on which raters most often differ in this way."""
    other = f", above all {_facts(mistake)['theirs']}" if mistake.cause == "relabels" else ""
    return f"Most often {_of_a_team(mistake)}{other}. {_step(mistake)}"


def _of_a_rater(rater: str, others: str, mistake: Mistake) -> str:
    assert mistake.cause is not None
    return _OF_A_RATER[mistake.cause].format(rater=named(rater), others=others, **_facts(mistake))


def _of_a_team(mistake: Mistake) -> str:
    assert mistake.cause is not None
    return _OF_A_TEAM[mistake.cause].format(**_facts(mistake))


def _facts(mistake: Mistake) -> dict[str, str]:
    own, theirs = quoted(mistake.picks or ""), quoted(mistake.others_pick or "")
    return {"own": own, "theirs": theirs, "share": f"{mistake.share or 0:.0%}"}


def _step(mistake: Mistake) -> str:
    assert mistake.cause is not None
    return f"{read_those(mistake.n_items)}, and {_STEPS[mistake.cause]}."
