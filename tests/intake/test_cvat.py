"""Following CVAT, against a stand-in. What we should hold comes from the stand-in's record of who drew what."""

import json
import random
from datetime import timedelta

import krippendorff
import pytest
from cvat_sdk.api_client import ApiClient, Configuration, models
from shapely import affinity, box

from kappawatch.connectors import tool_api
from kappawatch.store import service_facts
from kappawatch.store.projects import projects
from kappawatch.store.tools import sources
from tests.support.captures import everything_stored, row_counts
from tests.support.cvat import ORGANIZATION, CvatStandIn, outline
from tests.support.service import Client

PROJECT = "/projects/streets"
SOURCE = f"{PROJECT}/sources/cvat"
FILES = [f"{letter}.jpg" for letter in "abcdef"]
CAR, OTHER_CAR = (10, 20, 110, 80), (300, 200, 340, 260)


@pytest.fixture
def cvat():
    cvat = CvatStandIn()
    yield cvat
    cvat.stop()


@pytest.fixture
def watch(service, cvat, advance, monkeypatch):
    with service.runtime.database.write() as connection:
        service_facts.put(connection, "served_on", service.address)
    watch = Watch(service, cvat, advance)
    monkeypatch.setattr(tool_api, "sleep", watch.waits.append)
    return watch


class Watch:
    """The service, as it follows the stand-in."""

    def __init__(self, service, cvat, advance):
        self.service, self.cvat, self.advance = service, cvat, advance
        self.waits = []

    def connect(self, page="projects/2", **settings):
        body = {"url": f"{self.cvat.url}/{page}?page=1", "token": self.cvat.TOKEN, **settings}
        connected = self.service.ok("PUT", SOURCE, body)
        self.service.tick("reconcile")
        return connected

    def poll(self, seconds=31):
        """Returns the paths that the next reconcile calls."""
        self.advance(seconds=seconds)
        self.cvat.now += timedelta(seconds=seconds)
        self.cvat.calls.clear()
        self.service.tick("reconcile")
        return [call.path for call in self.cvat.calls]

    def full_pass(self):
        self.service.ok("POST", f"{SOURCE}/reconcile")
        self.service.tick("reconcile")

    @property
    def source(self):
        return self.service.all(f"{PROJECT}/sources")[0]

    @property
    def notes(self):
        return " ".join(self.source["notes"])

    def labels(self, questions=("objects", "tags")):
        return {
            (label["question"], label["item"], label["rater"]): comparable(label["value"])
            for question in questions
            for label in self.service.all(f"{PROJECT}/labels", question=question)
        }


def comparable(value):
    if isinstance(value, dict):
        return "unscored"
    if isinstance(value, str):
        return [value]
    return sorted(outline(each["label"], corners(each)) if isinstance(each, dict) else each for each in value)


def corners(region):
    if "points" in region:
        return region["points"]
    x, y = region["x"], region["y"]
    upright = box(x, y, x + region["width"], y + region["height"])
    return affinity.rotate(upright, region.get("rotation", 0), origin=(x, y)).exterior.coords[:-1]


def annotate(cvat, job, finish=True):
    """Gives each job other marks, and leaves its last frame empty."""
    for frame in (cvat.jobs[job]["included"] or cvat.jobs[job]["frames"])[:-1]:
        cvat.draw(job, frame, "car", (10 + job, 20, 110 + job, 80 + frame), rotation=float(frame * 25))
        cvat.draw(job, frame, "road", (0, 0, 50, job, 20, 300))
        cvat.draw(job, frame, "night" if (job + frame) % 2 else "rain")
    if finish:
        cvat.finish(job)
    return job


def replicas(cvat, *users, files=FILES[:3]):
    task = cvat.add_task(files)
    parent = cvat.add_job(task, range(len(files)), "rex")
    return task, parent, *(cvat.add_job(task, range(len(files)), user, parent=parent) for user in users)


def with_honeypots(cvat):
    """Frames 2 and 5 stand for frames 6 and 7, which are the ground truth's."""
    task = cvat.add_task(
        ["a.jpg", "b.jpg", "x.jpg", "c.jpg", "d.jpg", "x.jpg", "x.jpg", "y.jpg"], honeypots={2: 6, 5: 6}
    )
    jobs = cvat.add_job(task, range(3), "ana"), cvat.add_job(task, range(3, 6), "ben")
    for job in jobs:
        cvat.draw(job, cvat.jobs[job]["frames"][-1], "car", CAR)
    return task, *jobs, cvat.add_job(task, range(6, 8), included=[6, 7])


def test_the_real_sdk_reads_the_stand_ins_replies(cvat):
    task, ana, _, gold = with_honeypots(cvat)
    _, parent, replica = replicas(cvat, "cy")
    annotate(cvat, ana)
    cvat.track(ana, "car", 0, 2)
    configuration = Configuration(host=cvat.url)
    configuration.proxy = None
    with ApiClient(configuration) as sdk:
        sdk.set_default_header("Authorization", f"Bearer {cvat.TOKEN}")

        def read(call, *arguments, **options):
            return call(*arguments, _validate_outputs=True, _parse_response=True, **options)[0]

        scope = {"project_id": 2, "org_id": ORGANIZATION}
        assert read(sdk.projects_api.retrieve, 2).created_date.tzinfo
        assert [each.validation_mode for each in read(sdk.tasks_api.list, **scope).results] == ["gt_pool", None]
        assert read(sdk.tasks_api.retrieve, task).jobs.count == 3
        assert read(sdk.labels_api.list, **scope).results[0].attributes[0].default_value == "red"
        assert [job.assignee.username for job in read(sdk.jobs_api.list, **scope).results] == ["ana", "ben"]
        assert read(sdk.jobs_api.retrieve, replica).parent_job_id == parent
        assert read(sdk.jobs_api.retrieve, parent).replicas_count == 1
        content = read(sdk.jobs_api.retrieve_annotations, ana)
        assert (len(content.tags), len(content.shapes), len(content.tracks)) == (2, 5, 1)
        assert read(sdk.tasks_api.retrieve_data_meta, task).frames[7].name == "y.jpg"
        assert read(sdk.jobs_api.retrieve_data_meta, gold).included_frames == [6, 7]
        assert read(sdk.tasks_api.retrieve_validation_layout, task).honeypot_real_frames == [6, 6]
        assert read(sdk.users_api.retrieve, 5).username == "ana"

        # The SDK lets unknown fields through, and leaves some choices unchecked.
        for model, reply in ((models.JobRead, cvat._job(ana)), (models.TaskRead, cvat._task(task))):
            assert reply.keys() <= model.openapi_types.keys()
        for job in map(cvat._job, cvat.jobs):
            models.JobType(job["type"]), models.JobStage(job["stage"]), models.OperationStatus(job["state"])
        cvat.jobs[ana]["frames"] = ["0", "2"]
        with pytest.raises(TypeError, match="start_frame"):
            read(sdk.jobs_api.retrieve, ana)


@pytest.mark.both_databases
def test_our_labels_equal_cvats_through_edits_deletes_reassignments_and_outages(watch, cvat, service):
    task, parent, ana, ben = replicas(cvat, "ana", "ben")
    video = cvat.add_task(["drive.mp4"], size=6, start=10, step=5)
    first, second = cvat.add_job(video, range(4), "ana"), cvat.add_job(video, range(2, 6), "cy")
    video_gold = cvat.add_job(video, range(6), included=[1, 3, 4])
    pool, *in_pool, pool_gold = with_honeypots(cvat)
    for job in (ana, ben, first, video_gold, *in_pool, pool_gold):
        annotate(cvat, job)
    annotate(cvat, second, finish=False)

    def check():
        assert watch.labels() == cvat.truth()
        assert watch.source["failures"] == 0

    assert watch.connect(attribute_fields=["subset"])["event_arrived"] is True
    check()
    assert len(cvat.truth()) == 2 * 21
    assert f"not finished, and count once they are: 1 (#{second})." in watch.notes
    assert (watch.source["tasks_read"], watch.source["tasks_total"]) == (3, 3)
    label = service.all(f"{PROJECT}/labels", question="tags", item=f"{task}/b.jpg")[0]
    assert label["item_url"] == f"{cvat.url}/tasks/{task}/jobs/{parent}?frame=1"
    assert not [path for path in watch.poll() if path.count("/") > 2 and path != "/api/projects/2"]

    # An event is enough, and only the changed job is read.
    cvat.finish(second)
    assert [path for path in watch.poll(0) if "annotations" in path] == [f"/api/jobs/{second}/annotations/"]
    check()

    # The annotator's own edit counts. A reviewer's does not, and neither does a merge.
    cvat.clear(ana, 0)
    cvat.draw(ana, 2, "car", OTHER_CAR)
    cvat.finish(ana)
    cvat.change(ben, user="rex")
    cvat.change(first, stage="validation")
    for job in (ben, first, parent):
        cvat.clear(job, 1)
        cvat.draw(job, 2, "car", CAR)
        cvat.change(job, state="completed")
    watch.poll(0)
    check()

    # Without events: a renamed label, a deleted frame, a disabled validation frame and a deleted job.
    cvat.sends_events = False
    cvat.change_label(11, name="vehicle")
    cvat.change_label(13, name="dark")
    cvat.change_task(video, deleted={2})
    cvat.jobs[pool_gold]["disabled"] = {7}
    cvat.delete_job(in_pool[0])
    watch.poll()
    service.tick("resettle")
    check()

    # A 429 is waited for. An outage half-way through a pass loses nothing.
    cvat.draw(second, 5, "rain")
    cvat.finish(second)
    refusals = [(429, {}, {"Retry-After": "7"})]
    cvat.intercept = lambda _, url: refusals.pop() if refusals and "annotations" in url.path else None
    watch.poll()
    assert watch.waits == [7]
    check()
    before = watch.labels()
    cvat.delete_task(pool)
    cvat.change_task(task, deleted={0})
    cvat.draw(second, 4, "vehicle", CAR)
    cvat.finish(second)
    cvat.intercept = lambda _, url: (None, None) if "annotations" in url.path else None
    watch.poll()
    assert "Cannot reach CVAT" in watch.source["last_error"]
    assert watch.labels() == before != cvat.truth()
    cvat.intercept = lambda *_: None
    watch.poll()
    check()

    service.tick("recompute")
    watch.full_pass()
    check()
    assert not service.ok("GET", PROJECT)["stale"]
    raters = service.all(f"{PROJECT}/raters", question="objects")
    assert {rater["rater"]: (rater["display_name"], rater["role"]) for rater in raters} == {
        "5": ("ana", "human"),
        "6": ("ben", "human"),
        "7": ("cy", "human"),
        "ground truth": (None, "gold"),
    }

    secret = cvat.hooks[1]["secret"]
    stored = everything_stored(service.runtime)
    assert secret not in stored and cvat.TOKEN not in stored
    assert set(cvat.deliveries) == {204}
    service.ok("DELETE", SOURCE)
    assert cvat.hooks == {}
    assert watch.labels() == cvat.truth()

    # On connecting again, no job goes to the reviewer who now has it, and deleted ones lose their labels.
    cvat.delete_job(ana)
    watch.connect(options={"trust_assignees": True})
    check()
    assert watch.notes == ""


def test_a_job_counts_only_for_someone_who_is_known_to_have_done_it(watch, cvat, service):
    task = cvat.add_task(FILES[:2])
    late, in_review, accepted, merged, half, quick, unbegun = (cvat.add_job(task, range(2), "ana") for _ in range(7))
    for job in (late, in_review, accepted, merged):
        annotate(cvat, job)
    rejected = annotate(cvat, cvat.add_job(task, range(2), "ana"))
    cvat.change(rejected, user="rex", state="rejected")
    cvat.change(late, user="rex")
    cvat.change(in_review, user="rex", stage="validation")
    cvat.change(accepted, stage="acceptance", state="completed")
    cvat.draw(merged, 0, "car", CAR, source="consensus")  # its replicas have been deleted
    watch.connect(webhook=False)
    assert watch.labels() == {}
    assert f"who annotated them: 4 (#{late}, #{in_review}, #{accepted}, #{rejected})." in watch.notes

    for job in (late, half, quick):
        annotate(cvat, job, finish=False)
    watch.poll()
    cvat.handed_in.clear()
    cvat.change(rejected, state="completed")
    cvat.change(half, user="cy")
    cvat.change(half, state="completed")
    cvat.finish(quick)
    cvat.change(quick, user="rex", stage="validation")
    cvat.change(unbegun, user="ben")
    annotate(cvat, unbegun)
    watch.poll()
    assert watch.labels() == cvat.truth()
    assert {rater for _, _, rater in cvat.truth()} == {"5", "6"}
    assert f"changed hands half-way: 1 (#{half})." in watch.notes

    for job in (late, in_review, rejected, quick):
        cvat.delete_job(job)
    cvat.handed_in[accepted] = "5", cvat.jobs[accepted]["content"], {}
    service.ok("PUT", SOURCE, {"options": {"trust_assignees": True}})
    service.tick("reconcile")
    assert watch.labels() == cvat.truth()


def test_no_reviewer_gets_labels_and_no_annotator_loses_them_in_a_handover(watch, cvat):
    task = cvat.add_task(FILES[:2])
    redated, to_check, overnight, unwatched = (cvat.add_job(task, range(2), "ana") for _ in range(4))
    annotate(cvat, redated)
    cvat.change(redated, user="rex")
    cvat.change_label(11, name="car")
    cvat.handed_in.clear()
    annotate(cvat, overnight, finish=False), annotate(cvat, unwatched, finish=False)
    watch.connect(webhook=False)

    # Hours after her last save, the lead gives ana's job to a reviewer, and only then sets its stage.
    watch.poll(5 * 3600)
    cvat.change(overnight, user="rex")
    watch.poll()
    cvat.now += timedelta(hours=1)
    cvat.change(overnight, stage="validation")
    cvat.handed_in[overnight] = "5", cvat.jobs[overnight]["content"], {}
    # She is asked to check a model's boxes, and has drawn nothing.
    cvat.change(to_check, stage="validation")
    watch.poll()

    # A whole review takes place during an outage.
    cvat.now += timedelta(hours=1)
    cvat.clear(unwatched, 0)
    cvat.change(unwatched, stage="acceptance", state="completed")
    watch.poll(3600)
    assert watch.labels() == cvat.truth() != {}
    assert f"who annotated them: 3 (#{redated}, #{to_check}, #{unwatched})." in watch.notes


def test_a_job_that_is_handed_in_during_a_long_pass_is_seen_before_its_review(watch, cvat, advance):
    job = annotate(cvat, cvat.add_job(cvat.add_task(FILES[:2]), range(2), "ana"), finish=False)
    slow, last = (annotate(cvat, cvat.add_job(cvat.add_task(FILES[:2]), range(2), "ben")) for _ in range(2))

    def meanwhile(_, url):
        if url.path == f"/api/jobs/{slow}/annotations/" and job not in cvat.handed_in:
            cvat.finish(job)
            advance(seconds=40)
        if url.path == f"/api/jobs/{last}/annotations/" and cvat.jobs[job]["user"] == "ana":
            cvat.change(job, user="rex", stage="validation")
            cvat.clear(job, 0)

    cvat.intercept = meanwhile
    watch.connect(webhook=False)
    watch.poll()
    assert cvat.jobs[job]["user"] == "rex"
    assert watch.labels() == cvat.truth()


def test_an_erased_rater_stays_out_of_the_labels_and_the_state(watch, cvat, service):
    _, _, done, reviewed, begun, ben = replicas(cvat, "ana", "ana", "ana", "ben")
    annotate(cvat, done), annotate(cvat, reviewed), annotate(cvat, ben), annotate(cvat, begun, finish=False)
    watch.connect(webhook=False)
    cvat.change(reviewed, user="rex", stage="validation")
    watch.poll()

    def is_in_state():
        with service.runtime.database.read() as connection:
            (source,) = sources.of_project(connection, projects.get(connection, "streets").id)
            return '"user": 5' in json.dumps(sources.state_of(connection, source.id))

    assert is_in_state()
    service.ok("DELETE", f"{PROJECT}/raters/5")
    assert not is_in_state()
    cvat.clear(reviewed, 0)
    watch.full_pass()
    assert not is_in_state()
    assert watch.labels() == {key: value for key, value in cvat.truth().items() if key[2] == "6"}
    assert row_counts(service.runtime)["annotations"] == 3

    cvat.delete_job(done), cvat.delete_job(reviewed)
    service.ok("PUT", f"{PROJECT}/raters/5", {"readmit": True})
    cvat.finish(begun)
    watch.poll()
    assert watch.labels() == cvat.truth()


def test_the_connect_command_says_what_it_left_out_and_what_to_do(processes, cvat):
    _, _, *jobs = replicas(cvat, "ana", "ben")
    for job in jobs:
        annotate(cvat, job)
        cvat.change(job, stage="acceptance", state="completed")
    command = "connect", "cvat", f"{cvat.url}/projects/2", "--project", "streets", "--token", cvat.TOKEN, "--no-webhook"
    said = processes.run(*command).stdout
    assert 'Connected "streets" to project 2 of CVAT' in said
    assert f"who annotated them: 2 (#{jobs[0]}, #{jobs[1]})." in said and "option trust_assignees=true" in said
    said = processes.run(*command, "--option", "trust_assignees=true").stdout
    assert "left out" not in said and "The project has 12 labels." in said


def test_a_job_that_changes_while_it_is_read_is_not_taken_for_its_annotators(watch, cvat):
    job = cvat.add_job(cvat.add_task(FILES[:2]), range(2), "ana")
    watch.connect(webhook=False)
    annotate(cvat, job)

    def review(_, url):
        if "annotations" in url.path and cvat.jobs[job]["user"] == "ana":
            cvat.change(job, user="rex", stage="validation")
            cvat.clear(job, 0)

    cvat.intercept = review
    watch.poll()
    watch.poll()
    assert watch.labels() == {}


def test_a_list_that_permissions_cut_short_deletes_nothing(watch, cvat):
    task, _, ana, ben = replicas(cvat, "ana", "ben")
    annotate(cvat, ana), annotate(cvat, ben)
    watch.connect(webhook=False)
    cvat.hidden = {ben}
    watch.full_pass()
    assert f"kept as they were: 1 (#{ben})." in watch.notes and f"only a part: 1 (#{task})." in watch.notes
    assert watch.labels() == cvat.truth()
    cvat.intercept = lambda _, url: (200, {"next": None, "results": []}) if url.path == "/api/tasks" else None
    watch.full_pass()
    assert watch.labels() == cvat.truth()
    cvat.intercept = lambda _, url: (404, b"404 page not found") if "/jobs/" in url.path else None  # from its proxy
    watch.full_pass()
    assert watch.labels() == cvat.truth()
    cvat.intercept = lambda *_: (404, {})
    watch.full_pass()
    assert "no longer has" in watch.source["last_error"]
    assert watch.labels() == cvat.truth() != {}
    cvat.hidden, cvat.intercept = set(), lambda *_: None
    watch.full_pass()
    assert watch.notes == ""


def test_what_is_no_opinion_is_no_label(watch, cvat, service):
    task = cvat.add_task(FILES)
    job = cvat.add_job(task, range(6), "ana")
    cvat.draw(job, 0, "car", CAR, source="auto")
    cvat.draw(job, 1, "car", CAR, source="auto")
    cvat.draw(job, 1, "car", OTHER_CAR, source="semi-auto")
    cvat.draw(job, 1, "lane", (0, 0, 5, 5))
    cvat.track(job, "car", 2, 4)
    cvat.draw(job, 5, "car", (5, 5, 9, 9), type="ellipse")
    cvat.finish(job)
    watch.connect(webhook=False)
    expected = cvat.truth()
    prelabels = {key: expected.pop(key) for key in [("objects", f"{task}/a.jpg", "5")]}
    expected |= {("objects", f"{task}/{name}.jpg", "5"): "unscored" for name in "cdf"}
    assert watch.labels() == expected
    assert "untouched pre-labels: 1." in watch.notes
    assert watch.labels(["tracks", "other shapes"]) == {
        ("tracks", f"{task}/c.jpg", "5"): ["car"],
        ("other shapes", f"{task}/b.jpg", "5"): ["lane (polyline)"],
        ("other shapes", f"{task}/f.jpg", "5"): ["car (ellipse)"],
    }
    questions = {each["name"]: each["unsupported"] for each in service.all(f"{PROJECT}/questions")}
    assert [name for name in sorted(questions) if questions[name]] == ["other shapes", "tracks"]
    assert len(questions) == 4  # no attribute
    watch.connect(webhook=False, options={"count_prelabels": True})
    assert watch.labels() == expected | prelabels


def test_a_frame_that_cvat_has_emptied_is_no_empty_answer(watch, cvat):
    task, ana, ben, _ = with_honeypots(cvat)
    cvat.change_task(task, deleted={1})
    cvat.finish(ana)
    watch.connect(webhook=False)
    cvat.change_task(task, deleted=set(), honeypots={2: 7, 5: 7})
    cvat.clear(ana, 2), cvat.clear(ben, 5)
    cvat.finish(ben)
    watch.poll()
    unseen = ((f"{task}/b.jpg", "5"), (f"{task}/y.jpg", "6"))
    assert watch.labels() == {key: value for key, value in cvat.truth().items() if key[1:] not in unseen}


def test_a_rejected_job_keeps_the_labels_that_were_handed_in(watch, cvat):
    task, _, ana, ben = replicas(cvat, "ana", "ben")
    annotate(cvat, ana), annotate(cvat, ben)
    watch.connect(webhook=False)
    cvat.change(ana, state="rejected")
    cvat.change(ben, state="in progress")
    cvat.clear(ben, 0)
    watch.poll()
    cvat.clear(ana, 1)
    cvat.change(ana, state="completed")
    watch.poll()
    assert watch.labels() == cvat.truth()

    # The reviewed job's cars must not pass for the new label that takes their name.
    cvat.change_label(11, name="vehicle")
    cvat.change_label(20, name="car", type="rectangle")
    cvat.finish(ben)
    watch.poll()
    assert watch.labels() == cvat.truth()

    cvat.tasks[task]["project"] = 3
    watch.poll()
    assert watch.labels() == {}


def test_a_project_that_is_younger_than_its_tasks_can_be_connected_again(watch, cvat, service):
    annotate(cvat, cvat.add_job(cvat.add_task(FILES[:2]), range(2), "ana"))
    cvat.created = cvat.updated = cvat.tick()
    watch.connect(webhook=False)
    service.ok("DELETE", SOURCE)
    watch.connect(webhook=False)
    assert watch.labels() == cvat.truth()


def test_a_label_that_is_added_later_asks_nothing_of_finished_jobs(watch, cvat):
    cvat.labels = {11: {"name": "car", "type": "any"}}
    _, _, ana, ben = replicas(cvat, "ana", "ben", files=FILES[:2])
    cvat.draw(ana, 0, "car", CAR, type="rectangle")
    cvat.finish(ana)
    watch.connect(webhook=False)
    cvat.change_label(13, name="night", type="tag")
    cvat.draw(ben, 0, "night")
    cvat.draw(ben, 0, "car", CAR, type="rectangle")
    cvat.finish(ben)
    watch.poll()
    assert watch.labels() == {key: value for key, value in cvat.truth().items() if key[::2] != ("tags", "5")}


def test_scores_on_images_that_are_tied_by_file_name_match_another_library(watch, cvat, service):
    files, chance = [f"streets/{number}.jpg" for number in range(40)], random.Random(1)
    answers = {user: {name: chance.random() < 0.3 for name in files} for user in ("ana", "ben")}
    answers["ben"] |= {name: answers["ana"][name] for name in files[:25]}
    for user, order in (("ana", files), ("ben", files[::-1])):
        job = cvat.add_job(cvat.add_task(order), range(40), user)
        for frame, name in enumerate(order):
            cvat.draw(job, frame, "night" if answers[user][name] else "rain")
        cvat.finish(job)
    watch.connect(webhook=False, options={"items": "file"})
    assert watch.labels() == cvat.truth(by_file=True)
    rows = [[int(answers[user][name]) for name in files] for user in answers]
    alpha = service.score(PROJECT, question="tags")["krippendorff_alpha"]["value"]
    assert alpha == pytest.approx(krippendorff.alpha(rows, level_of_measurement="nominal"))

    # Two tasks have ground truth on one image, and a change of a label gives both jobs the same date.
    for task in list(cvat.tasks):
        cvat.finish(cvat.add_job(task, range(40), included=[cvat.tasks[task]["files"].index(files[0])]))
    cvat.change_label(11, name="vehicle")
    watch.poll()
    assert watch.labels() == cvat.truth(by_file=True)

    assert "cannot be changed" in service.put(SOURCE, json={"options": {"items": "task"}}).json()["detail"]
    cvat.delete_task(max(cvat.tasks))
    watch.poll()
    assert watch.labels() == cvat.truth(by_file=True)


def test_a_single_task_is_followed_and_its_events_are_only_hints(watch, cvat, service):
    task, _, ana = replicas(cvat, "ana")
    _, _, elsewhere = replicas(cvat, "ben")
    assert watch.connect(f"tasks/{task}/jobs/{ana}")["remote_id"] == f"tasks/{task}"
    hook = cvat.hooks[1]
    assert models.WebhookWriteRequest._from_openapi_data(
        **hook, _configuration=Configuration(), _spec_property_naming=True
    )
    annotate(cvat, elsewhere)
    cvat.handed_in.clear()
    annotate(cvat, ana, finish=False)
    assert watch.poll(0) == []
    cvat.calls.clear()
    cvat.send("delete:job", job={"id": ana, "task_id": task})  # a replay, or a lie
    cvat.finish(ana)
    assert cvat.calls == []
    watch.poll(0)
    assert watch.labels() == cvat.truth() != {}

    with Client(service.address, token=None) as stranger:
        body = json.dumps({"event": "update:job"})
        for headers in ({}, {"X-Signature-256": "sha256=" + "0" * 64}, {"X-Signature-256": "é".encode()}):
            assert stranger.post(f"{PROJECT}/webhooks/cvat", content=body, headers=headers).status_code == 401

    # An event does not cut short the wait that CVAT has asked for.
    cvat.intercept = lambda *_: (429, {}, {"Retry-After": "600"})
    watch.poll()
    cvat.finish(ana)
    assert watch.poll() == []

    cvat.intercept = lambda *_: None
    alone = cvat.add_task(FILES, project=None, organization=None)
    body = {"url": f"{cvat.url}/tasks/{alone}", "token": cvat.TOKEN}
    assert service.ok("PUT", "/projects/alone/sources/cvat", body)["webhook_url"] is None


def test_events_during_a_full_pass_do_not_make_it_repeat(watch, cvat):
    job = annotate(cvat, cvat.add_job(cvat.add_task(FILES[:2]), range(2), "ana"))
    cvat.intercept = lambda _, url: cvat.send("update:job", job={"id": job}) if "annotations" in url.path else None
    watch.connect()
    paths = watch.poll(0)
    assert paths and not [path for path in paths if "annotations" in path]
    assert f"/api/jobs/{job}/annotations/" in watch.poll(601)
