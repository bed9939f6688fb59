"""A stand-in for Langfuse's public API, written from its API definitions. No real server was run."""

import base64
import json
from datetime import datetime, timedelta
from itertools import count

from kappawatch.domain import clock
from tests.support.tools import StandIn

_GROUPS = {
    "details": ("comment", "configId", "metadata"),
    "subject": ("subject",),
    "annotation": ("authorUserId", "queueId"),
}
_TYPES = {bool: "BOOLEAN", str: "CATEGORICAL", float: "NUMERIC", int: "NUMERIC"}
_ONE_MINUTE = timedelta(minutes=1)


def _text(time):
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _position(score):
    return [score["timestamp"], score["id"]]


def _subject(place):
    trace, _, observation = place.partition("/")
    return (
        {"kind": "observation", "id": observation, "traceId": trace} if observation else {"kind": "trace", "id": trace}
    )


class LangfuseStandIn(StandIn):
    """One project. A place is a trace's id, or `trace/observation`. `limit` is of calls in any minute."""

    PUBLIC_KEY, SECRET_KEY = "pk-lf-1234", "sk-lf-5678"
    TOKEN = f"{PUBLIC_KEY}:{SECRET_KEY}"

    def __init__(self, limit=None):
        super().__init__()
        self.project = {"id": "p1", "name": "Support bot", "organization": {"id": "o1", "name": "Acme"}, "metadata": {}}
        self.configs = {}
        self.scores = {}
        self.unlisted = set()  # ids that only a call for them finds, as while a replica lags
        self.older_copies = []  # of scores that were saved again under a new time, which are listed too
        self.limit = limit
        self.call_times = []
        self.refused = 0
        self._numbers = count(1)
        self.page_url = f"{self.url}/project/p1/traces"

    def add_config(self, name, categories=(), data_type="CATEGORICAL", **more):
        config_id = f"config-{next(self._numbers):06}"
        listed = [{"label": label, "value": number} for number, label in enumerate(categories)] or None
        times = dict.fromkeys(("createdAt", "updatedAt"), _text(clock.now()))
        about = {"id": config_id, "projectId": "p1", "name": name, "dataType": data_type, "isArchived": False}
        self.configs[config_id] = about | times | {"categories": listed} | more
        return config_id

    def annotate(self, config_id, place, user, value, **more):
        """Saves as the UI does: a score on this place by this config is overwritten, and keeps all of its times."""
        for score in self.scores.values():
            if (score["source"], score["configId"], score["subject"]) == ("ANNOTATION", config_id, _subject(place)):
                score.update(value=value, authorUserId=user)
                return score["id"]
        config = self.configs[config_id]
        about = {"configId": config_id, "authorUserId": user, "dataType": config["dataType"]}
        return self.add_score(config["name"], place, value, source="ANNOTATION", **about, **more)

    def add_score(self, name, place, value, *, age=timedelta(), **more):
        score = {
            "id": f"score-{next(self._numbers):06}",
            "projectId": "p1",
            "name": name,
            "dataType": _TYPES[type(value)],
            "value": value,
            "source": "EVAL",
            **dict.fromkeys(("timestamp", "createdAt", "updatedAt"), _text(clock.now() - age)),
            "environment": "default",
            **dict.fromkeys(("comment", "configId", "authorUserId", "queueId")),
            "metadata": {},
            "subject": _subject(place),
        } | more
        self.scores[score["id"]] = score
        return score["id"]

    def answer(self, route, params, headers, body):
        if headers["Authorization"] != f"Basic {base64.b64encode(self.TOKEN.encode()).decode()}":
            return 401, {"message": "Invalid credentials."}
        now = clock.now()
        in_minute = [time for time in self.call_times[-(self.limit or 1) :] if now - time < _ONE_MINUTE]
        if self.limit and len(in_minute) >= self.limit:
            self.refused += 1
            return 429, {"message": "Rate limit exceeded"}, {"Retry-After": "60"}
        self.call_times.append(now)
        limit = int(params.get("limit", 50))
        if limit > 100:
            return 400, {"message": "Invalid request data"}
        if route == "GET /api/public/projects":
            return 200, {"data": [self.project]}
        if route == "GET /api/public/score-configs":
            page, configs = int(params.get("page", 1)), list(self.configs.values())
            meta = {"page": page, "limit": limit, "totalItems": len(configs), "totalPages": -(-len(configs) // limit)}
            return 200, {"data": configs[(page - 1) * limit : page * limit], "meta": meta}
        if route == "GET /api/public/v3/scores":
            return self._list_scores(params, limit)
        return 404, {"message": "Not found"}

    def _list_scores(self, params, limit):
        found = [score for score in self.scores.values() if "id" in params or score["id"] not in self.unlisted]
        found += self.older_copies
        for name in {"id", "name", "source", "dataType", "configId"} & set(params):
            wanted = set(params[name].split(","))
            found = [score for score in found if score[name] in wanted]
        if "fromTimestamp" in params:
            start = _text(datetime.fromisoformat(params["fromTimestamp"]))
            found = [score for score in found if score["timestamp"] >= start]
        if "toTimestamp" in params:
            end = _text(datetime.fromisoformat(params["toTimestamp"]))
            found = [score for score in found if score["timestamp"] < end]
        if "cursor" in params:
            after = json.loads(base64.urlsafe_b64decode(params["cursor"]))
            found = [score for score in found if _position(score) < after]
        found.sort(key=_position, reverse=True)
        meta = {"limit": limit}
        if len(found) > limit:
            meta["cursor"] = base64.urlsafe_b64encode(json.dumps(_position(found[limit - 1])).encode()).decode()
        asked = params.get("fields", "").split(",")
        hidden = {name for group, names in _GROUPS.items() if group not in asked for name in names}
        data = [{name: value for name, value in score.items() if name not in hidden} for score in found[:limit]]
        return 200, {"data": data, "meta": meta}


def connect_a_small_langfuse(service, project, user):
    """Gives the project one label from a Langfuse, which then stops."""
    langfuse = LangfuseStandIn()
    langfuse.annotate(langfuse.add_config("helpful", ["no", "yes"]), "trace-1", user, "yes")
    service.ok("PUT", f"{project}/sources/langfuse", {"url": langfuse.page_url, "token": langfuse.TOKEN})
    service.tick("reconcile")
    langfuse.stop()
