"""Why an item is worth a second label, and how many more would settle a status."""

from kappawatch.domain import limits
from kappawatch.domain.quoting import quoted, shortened
from kappawatch.scoring.messages.wording import counted, figure, joined, limit, named
from kappawatch.scoring.results import Status

ROUTINE = "A routine check. It keeps every rater in view, and shows how well the others agree."
# A score near its threshold takes that many, and so does a rare category's that is far below it.
_TOO_MANY = "Settling it would take more shared items than is practical."


def is_practical(n_items: int) -> bool:
    """Return whether a team could be asked for this many more shared items."""
    return n_items <= limits.ADVISED_ITEMS


def settled_by(n_items: int | None) -> str | None:
    """Return a sentence on the shared items that would confirm a low score, or None if no number would."""
    if n_items is None:
        return None
    if not is_practical(n_items):
        return _TOO_MANY
    return f"If the score holds, about {counted(n_items, 'more shared item')} would settle it."


def subject(kind: str, names: tuple[str, ...]) -> str:
    """Return the words that begin a sentence about the agreement of a rater, a slice or two teams."""
    if kind == "rater":
        return f"{named(names[0])}’s agreement with the others"
    if kind == "slice":
        return f"Agreement on the items with {shortened(names[0])} {quoted(names[1])}"
    a, b = map(shortened, names)
    return f"Agreement within the team {a}" if a == b else f"Agreement between the teams {a} and {b}"


def not_judged(about: str, n_items: int) -> str:
    return f"{about} cannot be judged yet. That takes {counted(n_items, 'more shared item')}."


def in_doubt(about: str, status: Status, score: float, threshold: float, n_items: int | None, *, recent: bool) -> str:
    stands = f"{about} is {figure(score, threshold)}{' on the latest items' if recent else ''}"
    if status == "ok":
        return f"{stands}, too near the threshold of {limit(threshold)} to be sure of."
    return joined(f"{stands}, below the threshold of {limit(threshold)} but not confirmed.", settled_by(n_items))


def early_sign(rater: str) -> str:
    return (
        f"The last few items that {named(rater)} shared show more disagreement than usual. "
        "That is most often chance, and a few more will tell."
    )
