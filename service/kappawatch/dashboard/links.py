"""The addresses of a project's pages. Names go in the query, where slashes and dots survive."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from kappawatch.alerting.notifications import Finding
from kappawatch.domain.policy import Window

OWN_PAGE = "/me"  # the only page that a rater's token opens


@dataclass(frozen=True)
class Links:
    """Every link keeps the question and the window. Without a slug, as in a report, there is nothing to link to."""

    slug: str | None
    question: str | None = None
    window: Window = "all"

    def to(self, page: str = "", /, **query: object) -> str:
        if self.slug is None:
            return ""
        fields = {"question": self.question, "window": self.window} | query
        if fields["window"] == "all":
            del fields["window"]
        given = urlencode({name: value for name, value in fields.items() if value is not None})
        path = f"/projects/{self.slug}/{page}" if page else f"/projects/{self.slug}"
        return f"{path}?{given}" if given else path

    def to_card(self, alert_id: int) -> str:
        """Return the address of an alert's card, open or resolved."""
        return f"{self.to('alerts', before=alert_id + 1)}#alert-{alert_id}"

    def to_subject(self, alert: Finding) -> str:
        """Return the address of an alert's subject. It is empty for the team and for a fault, which have no page."""
        within = {"question": alert.question, "window": alert.window}
        match alert.kind:
            case "rater" | "model" | "neglect":
                return self.to("rater", **within, rater=alert.subject[0])
            case "category":
                return self.to("category", **within, category=alert.subject[0])
            case "slice":
                return self.to("slices", **within, attribute=alert.subject[0])
            case "team":
                return self.to("teams", **within)
            case "pair":
                return self.to("pair", question=alert.question, window="all", a=alert.subject[0], b=alert.subject[1])
        return ""


def same_view(first: str, second: str, question: str | None) -> bool:
    """Return whether two addresses show the same page, apart from order, defaults and a message's own fields."""
    defaults = {"window": "all", "question": question}
    no_message = {"alert": None, "sent": None}
    urls = map(urlsplit, (first, second))
    one, other = ((url.path, defaults | dict(parse_qsl(url.query)) | no_message) for url in urls)
    return one == other


def local_path(address: str | None) -> str | None:
    """Return the address if it is in this service. Browsers read //host and /\\host as others, and drop tabs."""
    return address if address and re.fullmatch(r"/(?![/\\])[!-~]*", address) else None
