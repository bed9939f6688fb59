"""A simulated project in which a reviewer gives ground truth, and the ways in which they pick its tasks."""

import json
from collections import Counter
from datetime import timedelta

import numpy as np

from kappawatch import simulation
from kappawatch.domain import clock
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

CHOICES, SHARES = ("positive", "negative", "neutral"), (0.4, 0.3, 0.3)
TEAM, REVIEWER, GOLD = range(1, 7), 9, 10


def not_unanimous(votes, rng):
    return len(set(votes)) > 1


def no_majority(votes, rng):
    return 2 * max(Counter(votes).values()) <= len(votes)


def at_random(votes, rng):
    return rng.random() < 0.3


class Reviewed:
    """A simulated Label Studio project, in which a flawless reviewer gives ground truth to the tasks that are `picked`.

    The reviewer `writes` an annotation of their own, `labels too` like any rater, `stars` a right annotation, or sends
    gold by `rest`.
    """

    def __init__(self, sizes, picked, way, *, n_tasks=400, kappa=0.85, seed=1, poor=None):
        rng = np.random.default_rng(seed)
        team = [*TEAM, REVIEWER] if way == "labels too" else TEAM
        self.tasks, self.opinions, self.gold, self.truth = [], [], [], {}
        self._start, self._n_annotations, self._opinion_ids = clock.now() - timedelta(days=1), 0, set()
        for number in range(1, n_tasks + 1):
            users = rng.permutation(team)[: rng.choice(sizes)].tolist()
            truth = rng.choice(len(CHOICES), p=SHARES)
            kappas = np.array([0.05 if user == poor else kappa for user in users])
            votes = [CHOICES[code] for code in simulation.answer(rng, np.full(len(users), truth), kappas, SHARES)]
            right = self.truth[number] = CHOICES[truth]
            annotations = [self._annotation(user, vote) for user, vote in zip(users, votes, strict=True)]
            for user, vote, annotation in zip(users, votes, annotations, strict=True):
                self.opinions.append({"item": number, "rater": user, "value": vote, "time": annotation["id"]})
                self._opinion_ids.add(annotation["id"])
            self.tasks.append({"id": number, "project": 1, "data": {"text": "…"}, "annotations": annotations})
            if not picked(votes, rng):
                continue
            if way == "rest":
                self.gold.append({"item": number, "rater": "lead", "value": right, "question": "sentiment"})
            elif way.startswith("stars") and right in votes:
                annotations[votes.index(right)]["ground_truth"] = True
            elif way != "stars":
                annotations.append(self._annotation(REVIEWER, right) | {"ground_truth": True})

    def _annotation(self, user, choice):
        self._n_annotations += 1
        time = (self._start + timedelta(seconds=self._n_annotations)).isoformat()
        result = [{"from_name": "sentiment", "to_name": "text", "type": "choices", "value": {"choices": [choice]}}]
        about = {"id": self._n_annotations, "completed_by": user, "created_at": time, "updated_at": time}
        return about | {"result": result, "lead_time": 3.0}

    def judge(self):
        """Both windows, without the store, which is many times faster."""
        labels = [(x["item"], x["rater"], x["value"], x["time"]) for x in self.opinions]
        authors = {}
        for task in self.tasks:
            number, users = task["id"], [each["completed_by"] for each in task["annotations"]]
            for each in (each for each in task["annotations"] if each.get("ground_truth")):
                authors[number] = each["completed_by"]
                labels.append((number, GOLD, self.truth[number], each["id"]))
                if each["id"] not in self._opinion_ids and users.count(REVIEWER) == 1:
                    labels.append((number, REVIEWER, self.truth[number], each["id"]))
        labels += [(x["item"], GOLD, x["value"], 1) for x in self.gold]
        item, rater, raw_value, time = np.array([(i, r, CHOICES.index(v), t) for i, r, v, t in labels]).T
        gold = {"gold_items": np.array(list(authors), int), "gold_authors": np.array(list(authors.values()), int)}
        arrays = LabelArrays(item, rater, raw_value, time, dict(enumerate(CHOICES)), **gold)
        team = [Rater(n, str(n), None, "gold" if n == GOLD else "human", False) for n in (*TEAM, REVIEWER, GOLD)]
        question = Question(1, "sentiment", Declaration(), Overrides(), None)
        return judge(select(build_labels(question, Policy.of(), team, arrays)))

    def score(self, service, project):
        reply = service.post(f"{project}/imports", files={"file": ("export.json", json.dumps(self.tasks))})
        assert reply.is_success, reply.text
        if self.gold:
            service.ok("PUT", f"{project}/raters/lead", {"role": "gold"})
        return service.score(project, self.gold)
