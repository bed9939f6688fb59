"""A simulated Label Studio project, whose annotations reach kappawatch by webhook, listing or export."""

import csv
import io
import json
from copy import deepcopy
from datetime import timedelta

from kappawatch.domain import clock
from tests.support.captures import answers
from tests.support.tools import LabelStudioStandIn

PROJECT = "/projects/reviews"
TONE = '<Choices name="tone" toName="text"><Choice value="Pos"/><Choice value="Neg"/></Choices>'
TOPICS = '<Choices name="topics" toName="text" choice="multiple"><Choice value="a"/><Choice value="b"/></Choices>'


def result(**choices):
    """Takes each control's choices, separated by spaces."""
    return [
        {"from_name": name, "to_name": "text", "type": "choices", "value": {"choices": chosen.split()}}
        for name, chosen in choices.items()
    ]


def config(*controls):
    return f'<View><Text name="text" value="$text"/>{"".join(controls)}</View>'


class StudioProject(LabelStudioStandIn):
    """Each change queues the webhook that Label Studio would send, in `webhooks`."""

    PAGE = 50

    def __init__(self, service):
        super().__init__()
        self.service = service
        self.tasks, self.webhooks = [], []
        self._last_id = 0
        self.project["created_at"] = (clock.now() - timedelta(days=1)).isoformat()
        self.configure(TONE, TOPICS)

    def configure(self, *controls):
        self.project["label_config"], self.configured_at = config(*controls), clock.now().isoformat()
        self._queue("PROJECT_UPDATED")

    def annotate(self, task_id, user, fields=(), **choices):
        now = clock.now().isoformat()
        if not self._task(task_id):
            data = {"text": f"Review {task_id}"}
            self.tasks.append({"id": task_id, "project": 1, "created_at": now, "data": data, "annotations": []})
        self._last_id += 1
        annotation = {"id": self._last_id, "task": task_id, "completed_by": user, "updated_by": user, "lead_time": 2}
        annotation |= {"created_at": now, "updated_at": now, "result": result(**choices), **dict(fields)}
        self._task(task_id)["annotations"].append(annotation)
        self._queue("ANNOTATION_CREATED", annotation=annotation, task=self._task(task_id) | {"annotations": []})
        return annotation

    def edit(self, annotation, user, fields=(), **choices):
        later = (clock.now() + timedelta(seconds=1)).isoformat()  # a save takes longer than the test does
        annotation |= {"updated_at": later, "updated_by": user, "result": result(**choices), **dict(fields)}
        task = self._task(annotation["task"]) | {"annotations": []}
        self._queue("ANNOTATION_UPDATED", annotation=annotation, task=task)

    def rename(self, old, new):
        """As the bulk action does: with no webhook, and no new `updated_at`."""
        for annotation in (each for task in self.tasks for each in task["annotations"]):
            for part in annotation["result"]:
                part["value"]["choices"] = [new if each == old else each for each in part["value"]["choices"]]

    def export(self, kind="json"):
        if kind == "json":
            return "export.json", json.dumps(self.tasks)
        text = io.StringIO()
        writer = csv.DictWriter(
            text, ["id", "annotation_id", "annotator", "created_at", "updated_at", "tone", "topics"]
        )
        writer.writeheader()
        for each in (each for task in self.tasks for each in task["annotations"] if not each.get("was_cancelled")):
            row = {"id": each["task"], "annotation_id": each["id"], "annotator": each["completed_by"]}
            for part in each["result"]:
                chosen = part["value"]["choices"]
                row[part["from_name"]] = chosen[0] if len(chosen) == 1 else json.dumps(part["value"])
            writer.writerow(row | {"created_at": each["created_at"], "updated_at": each["updated_at"]})
        return "export.csv", text.getvalue()

    def deliver(self, way):
        """`way` is webhook, listing, json or csv."""
        if way == "webhook":
            self.send(self.webhooks)
        elif way == "listing":
            source = f"{PROJECT}/sources/label-studio"
            self.service.ok("PUT", source, {"url": f"{self.url}/projects/1", "token": self.TOKEN, "webhook": False})
            self.service.ok("POST", f"{source}/reconcile")
            self.service.tick("reconcile")
            assert self.service.all(f"{PROJECT}/sources")[0]["last_error"] is None
        else:
            self.upload(self.export(way))

    def send(self, webhooks):
        for body in webhooks:
            self.service.ok("POST", f"{PROJECT}/webhooks/label-studio", body)

    def upload(self, file):
        reply = self.service.post(f"{PROJECT}/imports", files={"file": file}, data={"again": "true"})
        assert reply.is_success, reply.text
        return reply.json()

    def labels(self, question, **filters):
        return answers(self.service, PROJECT, question, **filters)

    def _task(self, task_id):
        return next((task for task in self.tasks if task["id"] == task_id), None)

    def _queue(self, action, **subjects):
        project = self.project | {"updated_at": self.configured_at}
        self.webhooks.append(deepcopy({"action": action, "project": project, **subjects}))
