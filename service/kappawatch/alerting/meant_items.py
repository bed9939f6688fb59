"""Lists the items behind an alert's link, from the very verdicts that its message was worded from."""

from pydantic import ValidationError

from kappawatch.alerting.notifications import Finding
from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.scoring.queries import item_filters
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import LoadedItems
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts
from kappawatch.stats.arrays import Ints
from kappawatch.store.alert_items import MeantItems


def of_alerts(verdicts: QuestionVerdicts, open_alerts: dict[str, Finding]) -> dict[str, MeantItems]:
    """Return by key the items of each of a question's alerts. A fault has none."""
    loaded = LoadedItems(verdicts["all"].scored, None)
    found = {}
    for key, alert in open_alerts.items():
        if alert.kind == "fault":
            continue
        try:
            codes = _codes(verdicts[alert.window], loaded, alert)
        except (ValidationError, InvalidInputError, NotFoundError):  # a link that the page refuses must stop no alert
            found[key] = MeantItems([], 0)
        else:
            most_disputed = loaded.keys_of(codes)[::-1][: limits.SENT_ITEMS]
            found[key] = MeantItems(most_disputed[:, -1].tolist(), len(codes))
    return found


def _codes(verdicts: WindowVerdicts, loaded: LoadedItems, alert: Finding) -> Ints:
    assert alert.kind != "fault"
    subjects, index = verdicts.subjects(alert.kind, against_gold=alert.against_gold).locate(alert.subject)
    assert index is not None
    if alert.kind == "slice":
        return verdicts.slices.disputed_items(index)
    only = ItemFilter.model_validate(subjects.items_filter(index))
    return item_filters.passing(verdicts, loaded, only)
