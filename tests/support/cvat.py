"""A stand-in for CVAT's server on loopback, written from the models of `cvat-sdk`. All of its labels are simulated.

No real server was run. The stand-in also knows what CVAT does not tell, which is who drew what: see `truth`.
"""

import hashlib
import hmac
import json
import re
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from itertools import count

import httpx
from shapely import Polygon, affinity, box

from tests.support.service import LOOPBACK
from tests.support.tools import StandIn

USERS = {"ana": 5, "ben": 6, "cy": 7, "rex": 9}
LABELS = {"car": "rectangle", "road": "polygon", "night": "tag", "rain": "tag", "lane": "polyline"}
ORGANIZATION = 3
NOTHING = {"tags": [], "shapes": [], "tracks": []}


def outline(label, corners):
    """A region in a form that can be compared."""
    return label, sorted((round(x, 4) + 0, round(y, 4) + 0) for x, y in corners)


class CvatStandIn(StandIn):
    """Holds project 2. Frames are numbered within their task. Each change takes two seconds by its own clock."""

    TOKEN = "cvat-token.for-tests"

    def __init__(self, labels=LABELS, page_size=2):
        super().__init__()
        self.page_size = page_size
        self.now = datetime.now(UTC) - timedelta(days=1)  # it catches up with the first call
        self.created = self.updated = self.tick()
        self.labels = {number: {"name": name, "type": kind} for number, (name, kind) in enumerate(labels.items(), 11)}
        self.tasks, self.jobs = {}, {}
        self.hidden = set()  # the jobs that the token may not see
        self.handed_in = {}  # by job: its annotator, what they drew, and the real frame behind each honeypot
        self.deliveries = []  # the status of each
        self.sends_events = True
        self._ids = count(40)

    def tick(self):
        self.now += timedelta(seconds=2)
        return self.now.isoformat().replace("+00:00", "Z")

    # What people do in CVAT.

    def add_task(self, files, *, project=2, organization=ORGANIZATION, start=0, step=1, size=None, honeypots=None):
        """With a `size`, `files` holds the name of one video."""
        number, now = next(self._ids), self.tick()
        self.tasks[number] = {
            "files": list(files), "size": size or len(files), "start": start, "step": step, "deleted": set(),
            "honeypots": honeypots or {}, "project": project, "organization": organization,
            "created": now, "updated": now,
        }  # fmt: skip
        return number

    def add_job(self, task, frames, user=None, *, parent=None, included=None):
        """With `included`, it is a ground-truth job on those frames."""
        number, now = next(self._ids), self.tick()
        self.jobs[number] = {
            "task": task, "frames": frames, "parent": parent, "included": included, "disabled": set(),
            "stage": "annotation", "state": "new", "user": None, "assigned": None,
            "created": now, "updated": now, "content": deepcopy(NOTHING),
        }  # fmt: skip
        if user:
            self.change(number, user=user)
        return number

    def change(self, number, **fields):
        """Sets a job's `user`, `stage` or `state`."""
        job, now = self.jobs[number], self.tick()
        job |= {"state": "new"} if "stage" in fields else {}
        job |= {"assigned": now} if "user" in fields else {}
        job |= fields | {"updated": now}
        self.send("update:job", job=self._job(number))

    def draw(self, number, frame, label, points=None, **fields):
        """Saves a tag, or with `points` a shape of the label's own type."""
        label_id = next(key for key, each in self.labels.items() if each["name"] == label)
        mark = {"id": next(self._ids), "frame": frame, "label_id": label_id, "group": 0, "source": "manual"}
        mark["attributes"] = [{"spec_id": 3, "value": "red"}]  # the default, which nobody chose
        if points:
            mark |= {"type": self.labels[label_id]["type"], "points": list(map(float, points)), "rotation": 0.0}
            mark |= {"occluded": False, "outside": False, "z_order": 0, "score": 1.0, "elements": []}
        self.jobs[number]["content"]["shapes" if points else "tags"].append(mark | fields)
        self._save(number)

    def track(self, number, label, first, outside):
        label_id = next(key for key, each in self.labels.items() if each["name"] == label)
        key = {"type": "rectangle", "points": [1.0, 1.0, 9.0, 9.0], "rotation": 0.0, "attributes": []}
        keys = [key | {"frame": first, "outside": False}, key | {"frame": outside, "outside": True}]
        track = {"id": next(self._ids), "frame": first, "label_id": label_id, "source": "manual", "shapes": keys}
        self.jobs[number]["content"]["tracks"].append(track)
        self._save(number)

    def clear(self, number, frame):
        for marks in self.jobs[number]["content"].values():
            marks[:] = [mark for mark in marks if mark["frame"] != frame]
        self._save(number)

    def finish(self, number):
        """The job's assignee completes it, or the lead accepts it as ground truth."""
        job = self.jobs[number]
        is_gold = job["included"] is not None
        rater = "ground truth" if is_gold else str(USERS[job["user"]])
        self.handed_in[number] = rater, deepcopy(job["content"]), dict(self.tasks[job["task"]]["honeypots"])
        self.change(number, state="completed", **({"stage": "acceptance"} if is_gold else {}))

    def change_task(self, number, **fields):
        self.tasks[number] |= fields | {"updated": self.tick()}
        self.send("update:task", task=self._task(number))

    def change_label(self, number, **fields):
        """As in CVAT, this moves the date of every task and job."""
        self.labels[number] = self.labels.get(number, {}) | fields
        self.updated = self.tick()
        for each in (*self.tasks.values(), *self.jobs.values()):
            each["updated"] = self.updated

    def delete_job(self, number):
        deleted = self._job(number)
        del self.jobs[number]
        self.send("delete:job", job=deleted)

    def delete_task(self, number):
        deleted = self._task(number)
        self.jobs = {key: job for key, job in self.jobs.items() if job["task"] != number}
        del self.tasks[number]
        self.send("delete:task", task=deleted)

    def send(self, event, **subject):
        for number, hook in self.hooks.items():
            if self.sends_events and event in (*hook["events"], "ping"):
                body = json.dumps({"event": event, "webhook_id": number, **subject}).encode()
                signature = hmac.new(hook["secret"].encode(), body, hashlib.sha256).hexdigest()
                headers = {"X-Signature-256": f"sha256={signature}", "Content-Type": "application/json"}
                self.deliveries.append(
                    httpx.post(hook["target_url"], content=body, headers=headers, **LOOPBACK).status_code
                )

    def _save(self, number):
        job = self.jobs[number]
        self.change(number, **({"state": "in progress"} if job["state"] == "new" else {}))
        self.updated = self.tasks[job["task"]]["updated"] = self.tick()

    # What kappawatch should hold.

    def truth(self, *, by_file=False):
        """Each annotator's tags and boxes as they handed them in, by (question, item, rater), on frames that exist."""
        labels = {}
        for number, (rater, content, honeypots) in self.handed_in.items():
            if (job := self.jobs.get(number)) is None:
                continue
            task = self.tasks[job["task"]]
            for frame in job["included"] or job["frames"]:
                real = honeypots.get(frame, frame)
                if {frame, real} & (task["deleted"] | job["disabled"]):
                    continue
                is_video = len(task["files"]) < task["size"]
                name = f"{task['files'][0]}#{task['start'] + real * task['step']}" if is_video else task["files"][real]
                item = name if by_file else f"{job['task']}/{name}"
                tags, shapes = (
                    [mark for mark in content[kind] if mark["frame"] == frame] for kind in ("tags", "shapes")
                )
                labels["tags", item, rater] = sorted(self.labels[tag["label_id"]]["name"] for tag in tags)
                boxes = [shape for shape in shapes if shape["type"] in ("rectangle", "polygon")]
                labels["objects", item, rater] = sorted(map(self._outline, boxes))
        return labels

    def _outline(self, shape):
        points = shape["points"]
        if shape["type"] == "polygon":
            figure = Polygon(zip(points[::2], points[1::2], strict=True))
        else:  # with y pointing down, shapely's positive angle looks clockwise
            figure = affinity.rotate(box(*points), shape["rotation"], origin="center")
        return outline(self.labels[shape["label_id"]]["name"], figure.exterior.coords[:-1])

    # The API.

    def answer(self, route, params, headers, body):
        self.now = max(self.now, datetime.now(UTC))
        if headers["Authorization"] != f"Bearer {self.TOKEN}":
            return 401, {"detail": "Invalid token."}
        status, document = self._reply(route, params, body)
        return status, document, {"Content-Type": "application/vnd.cvat+json"}

    def _reply(self, route, params, body):
        if route == "GET /api/projects/2":
            return 200, self._project()
        if route in ("GET /api/tasks", "GET /api/jobs", "GET /api/labels"):
            return self._list(route.rpartition("/")[2], params)
        if route == "POST /api/webhooks":
            if len(body["secret"]) > 64:
                return 400, {"secret": ["Too long."]}
            return 201, {"id": self.add_hook(body), **{key: body[key] for key in body if key != "secret"}}
        found = re.fullmatch(r"(\w+) /api/(\w+)/(\d+)(.*)", route)
        method, kind, number, rest = (found[1], found[2], int(found[3]), found[4]) if found else (None,) * 4
        if kind == "webhooks" and number in self.hooks:
            if method == "DELETE":
                del self.hooks[number]
                return 204, b""
            self.send("ping")
            return 200, {"id": 1, "webhook_id": number, "event": "ping", "status_code": 204}
        if kind == "users" and number in USERS.values():
            return 200, self._user(next(name for name in USERS if USERS[name] == number)) | {"groups": []}
        if kind == "jobs" and number in self.hidden:
            return 403, {"detail": "You do not have permission to perform this action."}
        parts = {
            ("jobs", ""): self._job,
            ("jobs", "/annotations/"): lambda job: {"version": 0, "intervals": [], **self.jobs[job]["content"]},
            ("jobs", "/data/meta"): self._job_meta,
            ("tasks", ""): self._task,
            ("tasks", "/data/meta"): self._task_meta,
            ("tasks", "/validation_layout"): self._layout,
        }
        if (kind, rest) in parts and number in getattr(self, kind):
            return 200, parts[kind, rest](number)
        return 404, {"detail": "Not found."}

    def _list(self, kind, params):
        def is_wanted(task):
            organization = int(params.get("org_id", 0)) or None
            scope = params.get("task_id") == str(task) or params.get("project_id") == str(self.tasks[task]["project"])
            return scope and self.tasks[task]["organization"] == organization

        if kind == "labels":
            numbers, show = list(self.labels), self._label
        elif kind == "tasks":
            numbers, show = list(filter(is_wanted, self.tasks)), self._task
        else:
            wanted = set(filter(is_wanted, self.tasks))
            numbers = [key for key, job in self.jobs.items() if job["task"] in wanted and key not in self.hidden]
            show = self._job
        if "filter" in params:
            ((field, since),) = (rule[">"] for rule in json.loads(params["filter"])["and"])
            assert field == {"var": "updated_date"}
            updated = {key: datetime.fromisoformat(self.jobs[key]["updated"].replace("Z", "+00:00")) for key in numbers}
            numbers = [key for key in numbers if updated[key] > datetime.fromisoformat(since)]
        page, size = int(params.get("page", 1)), min(int(params.get("page_size", 10)), self.page_size)
        results = list(map(show, numbers[(page - 1) * size : page * size]))
        if page > 1 and not results:
            return 404, {"detail": "Invalid page."}
        following = f"{self.url}/spoilt-by-a-proxy?page={page + 1}" if page * size < len(numbers) else None
        return 200, {"count": len(numbers), "next": following, "previous": None, "results": results}

    def _summary(self, path, **fields):
        return {"url": f"{self.url}/api/{path}", **fields}

    def _user(self, name):
        return name and self._summary(f"users/{USERS[name]}", id=USERS[name], username=name)

    def _label(self, number):
        colour = {"id": 3, "name": "colour", "input_type": "select", "mutable": False, "values": ["red", "blue"]}
        return {"id": number, "attributes": [colour | {"default_value": "red"}], "sublabels": [], **self.labels[number]}

    def _project(self):
        return {
            "id": 2, "name": "Streets", "organization": ORGANIZATION, "organization_id": ORGANIZATION,
            "created_date": self.created, "updated_date": self.updated,
            "tasks": self._summary("tasks?project_id=2", count=len(self.tasks)), "labels": self._summary("labels"),
        }  # fmt: skip

    def _task(self, number):
        task = self.tasks[number]
        jobs = [job for job in self.jobs.values() if job["task"] == number]
        mode = "gt_pool" if task["honeypots"] else "gt" if any(job["included"] for job in jobs) else None
        return {
            "id": number, "name": f"Batch {number}", "project_id": task["project"], "subset": "train",
            "organization": task["organization"], "organization_id": task["organization"], "size": task["size"],
            "dimension": "2d", "validation_mode": mode,
            "created_date": task["created"], "updated_date": task["updated"],
            "jobs": self._summary(f"jobs?task_id={number}", count=len(jobs), completed=0, validation=0),
            "labels": self._summary("labels"),
        }  # fmt: skip

    def _job(self, number):
        job = self.jobs[number]
        kind = "ground_truth" if job["included"] else "replica" if job["parent"] else "annotation"
        return {
            "id": number, "task_id": job["task"], "project_id": self.tasks[job["task"]]["project"], "type": kind,
            "stage": job["stage"], "state": job["state"], "parent_job_id": job["parent"],
            "replicas_count": sum(other["parent"] == number for other in self.jobs.values()),
            "assignee": self._user(job["user"]), "assignee_updated_date": job["assigned"],
            "start_frame": job["frames"][0], "stop_frame": job["frames"][-1], "frame_count": len(job["frames"]),
            "created_date": job["created"], "updated_date": job["updated"],
            "issues": self._summary("issues", count=0), "labels": self._summary("labels"),
        }  # fmt: skip

    def _task_meta(self, number):
        task = self.tasks[number]
        return {
            "chunks_updated_date": task["created"], "size": task["size"], "included_frames": None,
            "start_frame": task["start"], "stop_frame": task["start"] + (task["size"] - 1) * task["step"],
            "frame_filter": f"step={task['step']}" if task["step"] > 1 else "",
            "deleted_frames": sorted(task["deleted"]),
            "frames": [{"name": name, "width": 640, "height": 480, "related_files": 0} for name in task["files"]],
        }  # fmt: skip

    def _job_meta(self, number):
        job = self.jobs[number]
        task, meta = self.tasks[job["task"]], self._task_meta(job["task"])
        in_media = [task["start"] + frame * task["step"] for frame in job["included"] or job["frames"]]
        return meta | {
            "size": len(in_media), "included_frames": in_media if job["included"] else None,
            "deleted_frames": sorted((task["deleted"] | job["disabled"]).intersection(job["frames"])),
        }  # fmt: skip

    def _layout(self, number):
        honeypots = self.tasks[number]["honeypots"]
        pairs = {"honeypot_frames": list(honeypots), "honeypot_real_frames": list(honeypots.values())}
        return {"mode": "gt_pool", "validation_frames": sorted(set(honeypots.values())), "disabled_frames": [], **pairs}
