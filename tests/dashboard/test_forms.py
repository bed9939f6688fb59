import pytest

from tests.dashboard.support import team, words
from tests.support.receivers import Reply
from tests.support.tools import LabelStudioStandIn


def test_settings_are_saved_and_a_blank_restores_the_default(service, admin, project):
    given = {"title": "Reviews", "threshold": "0.7", "min_overlap": "30", "score_first": "2", "alert_on": "low"}
    admin.submit(f"{project}/settings", given | {"threshold_of_pair": "0.5", "remind_hours": "12"})
    saved = service.ok("GET", project)
    assert {name: str(saved[name]) for name in given} == given
    assert (saved["kind_thresholds"], saved["remind_hours"]) == ({"pair": 0.5}, 12)
    admin.submit(f"{project}/settings", {"threshold": "", "threshold_of_pair": ""})
    saved = service.ok("GET", project)
    assert (saved["threshold"], saved["kind_thresholds"], saved["min_overlap"]) == (0.6, {}, 30)


@pytest.mark.parametrize(
    ("path", "fields", "status", "said"),
    [
        ("/projects/reviews/settings", {"threshold": "7"}, 422, "“Threshold” must be at most 1."),
        ("/projects/reviews/markers", {"note": " "}, 422, "Note"),
        ("/projects/reviews/channels", {"kind": "slack", "url": "secret-words"}, 422, "http"),
        ("/projects/reviews/previews", {}, 422, "Choose a file"),
        ("/projects", {"slug": "reviews", "title": "Taken"}, 409, "already is a project"),
        ("/projects", {"slug": "a b"}, 422, "letters, digits"),
    ],
)
def test_a_bad_form_names_its_fault_and_changes_nothing(service, admin, project, path, fields, status, said):
    before = service.ok("GET", project)
    reply = admin.post(path, data=fields)
    assert reply.status_code == status
    assert said in words(reply.text)
    assert "secret-words" not in reply.text
    assert service.ok("GET", project) == before


def test_a_question_of_numbers_asks_for_its_scale_and_is_then_judged(service, admin, project):
    service.score(project, team(categories=(1, 2, 3)))
    assert "Declare the scale" in admin.read(project)
    admin.submit(f"{project}/settings/question?question=label", {"scale": "ordinal"})
    assert service.score(project)["status"] != "insufficient"
    assert "Declare the scale" not in admin.read(project)


def test_saving_a_question_keeps_its_matrix_of_weights_and_other_thresholds(service, admin, project):
    declared = {"scale": "nominal", "categories": [1, 2], "weights": [[1, 0.5], [0.5, 1]]}
    service.ok("PUT", f"{project}/questions/a/b", declared | {"category_thresholds": {"1": 0.3}})
    assert '<option value="matrix" selected>' in admin.read(f"{project}/settings")
    fields = {"scale": "nominal", "categories": "1\r\n2", "weights": "matrix", "threshold": "0.8"}
    admin.submit(f"{project}/settings/question?question=a%2Fb", fields)
    admin.submit(f"{project}/settings/category?question=a%2Fb&category=2", {"threshold": "0.4"})
    (question,) = service.all(f"{project}/questions")
    assert question | declared | {"threshold": 0.8, "category_thresholds": {"1": 0.3, "2": 0.4}} == question


def test_categories_typed_on_one_line_are_not_taken_for_one(service, admin, project):
    service.score(project, team())
    reply = admin.post(f"{project}/settings/question?question=label", data={"categories": "yes, no, maybe"})
    assert (reply.status_code, "on a line of its own" in reply.text) == (422, True)
    assert service.score(project)["n_unscored"] == 0


def test_a_rater_is_excluded_and_taken_back(service, admin, project):
    assert service.score(project, team())["n_raters"] == 4
    admin.submit(f"{project}/settings/rater?rater=dee", {"role": "human", "excluded": "true", "display_name": ""})
    assert service.score(project)["n_raters"] == 3
    assert "Closed: raters left out" in admin.read(f"{project}/alerts")
    admin.submit(f"{project}/settings/rater?rater=dee", {"role": "human", "display_name": ""})
    assert service.score(project)["n_raters"] == 4


def test_a_marker_starts_scoring_until_it_is_deleted(service, admin, project):
    service.score(project, team())
    admin.submit(f"{project}/markers", {"note": "Guideline v2", "at": ""})
    assert service.score(project)["n_items"] == 150
    (marker,) = service.all(f"{project}/markers")
    admin.submit(f"{project}/markers/{marker['id']}", {"starts_scoring": "True"})
    assert service.score(project)["n_items"] == 0
    assert "Scoring starts at the marker" in admin.read(project)
    admin.submit(f"{project}/markers/{marker['id']}/delete")
    assert service.score(project)["n_items"] == 150


def test_a_failed_delivery_is_shown_and_can_be_sent_again(service, admin, project, receiver):
    assert "whsec_" in admin.submit(f"{project}/channels", {"kind": "webhook", "url": receiver.url, "name": ""})
    (channel,) = service.all(f"{project}/channels")
    path = f"{project}/channels/{channel['id']}"
    assert "The test message was delivered" in admin.submit(f"{path}/test")
    receiver.replies = [Reply(410)]
    service.score(project, team())
    service.tick()
    assert "1 message could not be delivered" in admin.read(f"{project}/alerts")
    admin.submit(f"{path}/deliveries/{service.all(f'{path}/deliveries')[0]['id']}/retry")
    service.tick()
    assert "1 alert firing Delivered" in words(admin.read(f"{project}/alerts"))
    admin.submit(f"{path}/delete")
    assert service.all(f"{project}/channels") == []


def test_mail_goes_to_each_recipient_typed(service, admin, project):
    fields = {"kind": "email", "host": "127.0.0.1", "port": "", "sender": "k@example.org", "password": ""}
    admin.submit(f"{project}/channels", fields | {"recipients": "a@example.org, b@example.org"})
    (channel,) = service.all(f"{project}/channels")
    assert "a@example.org" in channel["target"]
    assert "b@example.org" in channel["target"]


def test_an_alert_is_acknowledged_and_its_silence_ended(service, admin, project):
    service.score(project, team())
    path = f"{project}/alerts/{service.all(f'{project}/alerts')[0]['id']}"
    states = []
    for action, fields in (("silence", {"hours": "4"}), ("silence", {"hours": "0"}), ("acknowledge", {})):
        admin.submit(f"{path}/{action}", fields)
        states.append(service.ok("GET", path)["state"])
    assert states == ["silenced", "firing", "acknowledged"]


@pytest.fixture
def studio():
    studio = LabelStudioStandIn()
    yield studio
    studio.stop()


def test_a_tool_is_connected_watched_and_disconnected(service, admin, project, studio):
    fields = {"tool": "label-studio", "url": f"{studio.url}/projects/1", "token": studio.TOKEN, "text_field": ""}
    assert "Connected to Label Studio" in admin.submit(f"{project}/sources", fields)
    service.tick("reconcile")
    service.tick("recompute")
    assert service.ok("GET", project)["n_labels"] > 0
    assert "Label Studio Working" in words(admin.read(project))
    studio.intercept = lambda method, url: (401, {})
    admin.submit(f"{project}/sources/label-studio/reconcile")
    service.tick("reconcile")
    page = words(admin.read(f"{project}/sources"))
    assert "Label Studio Failing" in page
    assert service.all(f"{project}/sources")[0]["last_error"] in page
    assert studio.TOKEN not in page
    studio.intercept = lambda method, url: None
    assert "Its labels stay" in admin.submit(f"{project}/sources/label-studio/disconnect")
    assert studio.hooks == {}


def test_a_question_is_deleted_from_the_settings(service, admin, project):
    service.post_labels(project, [{"item": "1", "rater": "ana", "value": "a", "question": name} for name in "xy"])
    assert f"{project}/settings/question/delete?question=x" in admin.read(f"{project}/settings")
    assert "have been deleted" in admin.submit(f"{project}/settings/question/delete?question=x")
    assert service.ok("GET", project)["questions"] == ["y"]
