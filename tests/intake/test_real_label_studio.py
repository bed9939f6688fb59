"""Slow, so `make test` leaves these out: see `make test-label-studio`."""

import json
import random

import pytest

from kappawatch.connectors.label_studio.connector import CONNECTOR
from kappawatch.domain import clock
from kappawatch.store import service_facts
from tests.support import studio_project
from tests.support.captures import answers, label_studio_bodies
from tests.support.label_studio import OWNER_TOKEN, LabelStudio
from tests.support.servers import wait_for
from tests.support.studio_project import PROJECT, TONE, TOPICS
from tests.support.studio_regions import NAMES, SHAPES, WIDE_IMAGE, box, part, rectangle_with_label, span, studio_span

pytestmark = pytest.mark.label_studio

CONFIG = label_studio_bodies()[1]["project"]["label_config"]
SENTIMENTS = ("Positive", "Neutral", "Negative")
ALLOW_LOOPBACK = {"USE_DEFAULT_BANNED_SUBNETS": "false", "USER_ADDITIONAL_BANNED_SUBNETS": "169.254.0.0/16"}
SETTINGS = ALLOW_LOOPBACK | {"EXPERIMENTAL_FEATURES": "true"}  # which has the actions that rename and copy


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    studio = LabelStudio(tmp_path_factory.mktemp("label-studio"))
    yield studio
    studio.stop()


@pytest.fixture(scope="module")
def users(studio):
    studio.run_with(**SETTINGS)
    return [studio.sign_up(f"{name}@example.com") for name in ("ada", "ben", "cleo")]


def result(sentiment):
    return [{"from_name": "sentiment", "to_name": "text", "type": "choices", "value": {"choices": [sentiment]}}]


def new_project(studio, tasks, config=CONFIG):
    settings = {"title": "Reviews", "label_config": config, "maximum_annotations": 3}
    project = studio.owner.ok("POST", "/api/projects", settings)["id"]
    return project, add_tasks(studio, project, tasks)


def add_tasks(studio, project, count, **extra):
    tasks = [{"data": {"text": f"Review {number}", "image": "a.jpg"}, **extra} for number in range(count)]
    return studio.owner.ok("POST", f"/api/projects/{project}/import", tasks, return_task_ids="true")["task_ids"]


def exported(studio, project):
    return {
        f"{task['id']}/{rater}": annotation["result"][0]["value"]["choices"][0]
        for task in studio.owner.ok("GET", f"/api/projects/{project}/export", exportType="JSON")
        for annotation in task["annotations"]
        if not annotation["was_cancelled"]
        for rater in [annotation["completed_by"], *(["ground truth"] if annotation["ground_truth"] else [])]
    }


def test_a_refused_private_address_names_the_settings_to_change(studio, processes):
    studio.run_with()
    project, _ = new_project(studio, 1)
    processes.set(tool_token=OWNER_TOKEN, public_url=f"http://127.0.0.1:{processes.port}")
    command = "connect", "label-studio", f"{studio.url}/projects/{project}/data", "--project", "reviews"
    refused = processes.run(*command)
    assert refused.returncode == 1
    assert "USE_DEFAULT_BANNED_SUBNETS=false" in refused.stderr
    assert processes.run(*command, "--no-webhook").returncode == 0


def test_labels_equal_the_export_after_an_outage(studio, users, processes):
    project, tasks = new_project(studio, 130)  # two pages
    choose = random.Random(4).choice

    def label(some_tasks):
        return {
            (task, user): user.ok("POST", f"/api/tasks/{task}/annotations/", {"result": result(choose(SENTIMENTS))})
            for task in some_tasks
            for user in users
        }

    made = label(tasks[:2] + tasks[-2:])
    server, client = processes.serve()
    processes.set(tool_token=studio.owner.ok("POST", "/api/token/")["token"])  # a personal access token
    connected = processes.run("connect", "label-studio", f"{studio.url}/projects/{project}", "--project", "reviews")
    assert "A test event arrived" in connected.stdout, connected.stdout + connected.stderr
    assert answers(client, "/projects/reviews") == exported(studio, project)

    made |= label(tasks[2:8])
    assert answers(client, "/projects/reviews") == exported(studio, project)  # by webhook, with no wait
    before = exported(studio, project)
    assert len(before) == 30

    processes.kill(server)
    label(tasks[8:11])
    for task, user in zip(tasks[:3], users, strict=True):
        other = choose([each for each in SENTIMENTS if result(each) != made[task, user]["result"]])
        user.ok("PATCH", f"/api/annotations/{made[task, user]['id']}/", {"result": result(other)})
    users[0].ok("DELETE", f"/api/annotations/{made[tasks[3], users[0]]['id']}/")
    users[1].ok("POST", f"/api/annotations/{made[tasks[4], users[1]]['id']}/convert-to-draft")
    users[2].ok("PATCH", f"/api/annotations/{made[tasks[5], users[2]]['id']}/", {"was_cancelled": True})
    for task in (tasks[6], tasks[-1]):
        studio.owner.ok("DELETE", f"/api/tasks/{task}/")
    reused = add_tasks(studio, project, 1, annotations=[{"result": result("Neutral")}])
    assert reused == tasks[-1:]
    after = exported(studio, project)
    assert len(after) == 30 + 9 - 3 - 6 + 2  # Label Studio marks an imported annotation as ground truth

    _, client = processes.serve()
    wait_for(lambda: answers(client, "/projects/reviews") == after, 180)
    (source,) = client.all("/projects/reviews/sources")
    assert (source["last_error"], source["failures"]) == (None, 0)

    client.ok("DELETE", "/projects/reviews/sources/label-studio")
    assert studio.owner.ok("GET", "/api/webhooks/", project=project) == []


def test_a_listing_of_changes_holds_the_changed_tasks_and_their_predictions(studio):
    studio.run_with(**SETTINGS)
    project, tasks = new_project(studio, 3)
    since = clock.now()
    studio.owner.ok("POST", f"/api/tasks/{tasks[1]}/annotations/", {"result": result("Neutral")})
    studio.owner.ok(
        "POST", "/api/predictions/", {"task": tasks[1], "result": result("Positive"), "model_version": "v1"}
    )
    with CONNECTOR.open_api(studio.url, OWNER_TOKEN) as tool:
        (page,) = tool.pages(tool.project(str(project)), since, None)
        (task,) = page.changes.tasks
        assert task.name == str(tasks[1])
        assert {each.rater: each.answers["sentiment"] for each in task.annotations} == {
            "1": ["Neutral"],
            "model:v1": ["Positive"],
        }
        assert tool.task_created_at(task.name) == task.created_at
        # An empty listing has a first page too.
        assert [page.total for page in tool.pages(tool.project(str(project)), clock.now(), None)] == [0]


def connect(service, studio, project):
    with service.runtime.database.write() as connection:
        service_facts.put(connection, "served_on", service.address)
    service.ok(
        "PUT", f"{PROJECT}/sources/label-studio", {"url": f"{studio.url}/projects/{project}", "token": OWNER_TOKEN}
    )
    reconcile(service)


def reconcile(service):
    service.ok("POST", f"{PROJECT}/sources/label-studio/reconcile")
    service.tick("reconcile")
    assert service.all(f"{PROJECT}/sources")[0]["last_error"] is None


def annotate(user, task, fields=(), **choices):
    body = {"result": studio_project.result(**choices), "lead_time": 2, **dict(fields)}
    return user.ok("POST", f"/api/tasks/{task}/annotations/", body)


def place(annotation):
    return f"{annotation['task']}/{annotation['completed_by']}"


def act(studio, project, action, tasks, **form):
    body = {"selectedItems": {"all": False, "included": tasks}, **form}
    studio.owner.ok("POST", "/api/dm/actions", body, project=project, id=action)


def download(studio, project, kind="JSON"):
    reply = studio.owner.get(f"/api/projects/{project}/export", params={"exportType": kind})
    return f"export.{kind.lower()}", reply.content


def upload(service, project, file):
    reply = service.post(f"{project}/imports", files={"file": file})
    assert reply.is_success, reply.text


@pytest.mark.parametrize("through", ["action", "api"])
def test_a_bulk_rename_is_followed_and_an_old_export_does_not_undo_it(studio, users, service, through):
    project, tasks = new_project(studio, 3, studio_project.config(TONE))
    connect(service, studio, project)
    made = [
        annotate(user, task, tone=tone)
        for task in tasks
        for user, tone in zip(users, ("Pos", "Pos", "Neg"), strict=True)
    ]
    studio.owner.ok("PATCH", f"/api/annotations/{made[0]['id']}/", {"result": studio_project.result(tone="Neg")})
    old_export = download(studio, project)

    if through == "action":
        act(studio, project, "rename_labels", tasks, control_tag="tone", old_label_name="Pos", new_label_name="Good")
    else:
        studio.owner.ok("POST", "/api/labels/bulk", {"project": project, "old_label": ["Pos"], "new_label": ["Good"]})
    # The config changes with no webhook to tell of it.
    (hook,) = studio.owner.ok("GET", "/api/webhooks/", project=project)
    studio.owner.ok("PATCH", f"/api/webhooks/{hook['id']}/", {"is_active": False})
    renamed = studio_project.config(TONE.replace("Pos", "Good"))
    studio.owner.ok("PATCH", f"/api/projects/{project}/", {"label_config": renamed})
    reconcile(service)
    upload(service, PROJECT, old_export)

    assert answers(service, PROJECT, "tone") == dict(zip(map(place, made), ["Good", "Good", "Neg"] * 3, strict=True))
    assert not any(label["unscored"] for label in service.all(f"{PROJECT}/labels"))


def test_a_copy_of_an_annotation_is_no_opinion(studio, users, service):
    project, tasks = new_project(studio, 3, studio_project.config(TONE))
    connect(service, studio, project)
    original = annotate(users[0], tasks[0], tone="Pos")
    annotate(users[1], tasks[0], {"parent_annotation": original["id"]}, tone="Pos")  # as the editor sends a copy
    act(studio, project, "propagate_annotations", tasks, source_annotation_id=original["id"])
    export = download(studio, project)
    assert sum(len(task["annotations"]) for task in json.loads(export[1])) == 4

    assert answers(service, PROJECT, "tone") == {place(original): "Pos"}
    reconcile(service)
    assert answers(service, PROJECT, "tone") == {place(original): "Pos"}
    upload(service, imported := service.create_project("imported"), export)
    assert answers(service, imported, "tone") == {place(original): "Pos"}


def test_a_blank_choice_is_the_empty_answer(studio, users, service):
    reasons = f'<View visibleWhen="choice-selected" whenTagName="tone">{TOPICS.replace("topics", "reasons")}</View>'
    project, tasks = new_project(studio, 2, studio_project.config(TONE, TOPICS, reasons))
    expected = {place(annotate(users[0], tasks[0], tone="Pos")): []}
    expected[place(annotate(users[1], tasks[0], tone="Pos", topics="a b"))] = ["a", "b"]
    annotate(users[2], tasks[0], {"was_cancelled": True})
    connect(service, studio, project)
    assert answers(service, PROJECT, "topics") == expected

    expected[place(annotate(users[0], tasks[1]))] = []
    annotate(users[1], tasks[1], {"was_cancelled": True})
    assert answers(service, PROJECT, "topics") == expected  # by webhook
    assert answers(service, PROJECT, "reasons") == {}
    for kind in ("JSON", "CSV"):
        upload(service, imported := service.create_project(kind.lower()), download(studio, project, kind))
        assert answers(service, imported, "topics") == expected


def test_ground_truth_on_disputes_alone_flags_nobody(studio, users, service):
    project, tasks = new_project(studio, 150, studio_project.config(TONE))
    chance = random.Random(1)
    disputes = 0
    for task in tasks:
        truth, wrong = chance.sample(["Pos", "Neg"], 2)
        votes = [wrong if chance.random() < 0.08 else truth for _ in users]
        for user, vote in zip(users, votes, strict=True):
            annotate(user, task, tone=vote)
        if len(set(votes)) > 1:
            annotate(studio.owner, task, {"ground_truth": True}, tone=truth)
            disputes += 1
    connect(service, studio, project)
    service.tick("recompute")
    assert len(answers(service, PROJECT, "tone", rater="ground truth")) == disputes >= 30
    assert [flag for flag in service.all(f"{PROJECT}/flags") if flag["kind"] in ("rater", "gold")] == []
    assert service.all(f"{PROJECT}/alerts") == []


def test_spans_boxes_and_an_empty_annotation_arrive_alike_by_every_way(studio, users, service):
    outlines = '<PolygonLabels name="outlines" toName="photo"><Label value="Org"/></PolygonLabels>'
    frames = '<RectangleLabels name="frames" toName="photo"><Label value="Org"/></RectangleLabels>'
    config = studio_project.config(NAMES, SHAPES, '<Image name="photo" value="$image"/>', outlines, frames)
    project, (first, second) = new_project(studio, 2, config)
    connect(service, studio, project)
    triangle = [[0, 0], [9, 0], [0, 9]]
    on_photo = {"to_name": "photo", **WIDE_IMAGE}
    turned = part("frames", x=50, y=50, width=20, height=10, rotation=90, rectanglelabels=["Org"])
    result = [
        studio_span(0, 7, "Review "),
        *rectangle_with_label(10, 20, 30, 40),
        turned | on_photo | {"type": "rectanglelabels"},
        part("outlines", points=triangle, polygonlabels=["Org"]) | on_photo | {"type": "polygonlabels"},
    ]
    marked = [place(annotate(user, first, {"result": result})) for user in users[:2]]
    empty = [place(annotate(users[2], first)), place(annotate(users[0], second))]
    annotate(users[1], second, {"was_cancelled": True})
    regions = {
        "names": [span(0, 6)],
        "objects": [box(10, 20, 30, 40)],
        "frames": [{"label": "Org", "points": [[50, 50], [50, 90], [45, 90], [45, 50]]}],
        "outlines": [{"label": "Org", "points": triangle}],
    }
    expected = {name: dict.fromkeys(marked, value) | {each: [] for each in empty} for name, value in regions.items()}

    def stored(slug):
        return {each["name"]: answers(service, slug, each["name"]) for each in service.all(f"{slug}/questions")}

    assert stored(PROJECT) == expected  # by webhook
    for kind in ("JSON", "JSON_MIN", "CSV"):
        copy = service.create_project(kind.lower().replace("_", "-"))
        name, content = download(studio, project, kind)
        upload(service, copy, (name.removesuffix("_min"), content))
        assert stored(copy) == expected, kind

    listed = service.create_project("listed")
    source = {"url": f"{studio.url}/projects/{project}", "token": OWNER_TOKEN, "webhook": False}
    service.ok("PUT", f"{listed}/sources/label-studio", source)
    prediction = {"task": first, "result": [studio_span(0, 6)], "model_version": "v1"}
    studio.owner.ok("POST", "/api/predictions/", prediction)
    service.ok("POST", f"{listed}/sources/label-studio/reconcile")
    service.tick("reconcile", "recompute")
    assert stored(listed) == expected | {"names": expected["names"] | {f"{first}/model:v1": [span(0, 6)]}}
    # Each of the two spans is matched by one of the two other raters.
    assert service.ok("GET", f"{listed}/scores", question="names")["f1"]["value"] == pytest.approx(0.5)
