"""What a form says when it refuses or saves, in the words of its own page."""

import html
import re
from pathlib import Path

import pytest

import kappawatch
from kappawatch.dashboard import flag_words
from kappawatch.files.options import ReadOptions, flag_of
from tests.dashboard.support import Preview, team, words
from tests.support.servers import free_port
from tests.support.tools import LabelStudioStandIn

NOT_FOR_A_PAGE = re.compile(r"Input should|Field required|Value error|Errno|\b(PUT|PATCH)\b|`|(?<![\w-])--[a-z]")


def problem_in(reply):
    assert reply.is_client_error or 'id="problem"' in reply.text, reply.request.url
    said = words(re.search(r'<p id="problem".*?</p>', reply.text, re.DOTALL)[0])
    assert not NOT_FOR_A_PAGE.search(said), said
    return said


def labelled_inputs(page):
    """Yields each form's method, address and hidden fields, with the label and name of each of its typed fields."""
    for tag, form in re.findall(r"<form([^>]*)>(.*?)</form>", page, re.DOTALL):
        action = re.search(r'action="([^"]*)', tag)
        hidden = dict(re.findall(r'<input type="hidden" name="((?!was:)[^"]*)" value="([^"]*)"', form))
        typed = r'<span>([^<]*)</span>\s*<input type="(?:number|date|datetime-local)" name="([^"]*)"'
        for label, name in re.findall(typed, form):
            yield 'method="post"' in tag, action and html.unescape(action[1]), hidden, html.unescape(label), name


def test_a_field_that_is_refused_is_called_what_its_label_says(service, admin, project):
    service.score(project, team(n=30))
    refused = []
    for page in (f"{project}/{name}" for name in ("settings", "planner", "report", "category?category=yes")):
        for posts, action, hidden, label, name in labelled_inputs(admin.read(page)):
            fields = hidden | {name: "many"}
            if name == "at":
                fields["note"] = "v2"
            if "kind" in fields:
                fields |= {"recipients": "a@example.org", "sender": "k@example.org", "host": "127.0.0.1"}
            reply = admin.post(action, data=fields) if posts else admin.get(action or page, params=fields)
            called, cause = problem_in(reply).removeprefix("“").split("” ")
            assert label.startswith(called)
            assert cause.startswith(("must be a number", "must be a whole number", "must be a date"))
            refused.append(label)
    assert {"Shared items needed", "Threshold for a pair", "Alpha level", "Example items"} <= set(refused)


def test_a_page_never_speaks_of_the_api(service, admin, project):
    service.post_labels(project, [("1", "ana", "a"), ("1", "ben", "b")])
    service.ok("DELETE", f"{project}/raters/ana")
    matrix = {"scale": "nominal", "categories": ["a", "b"], "weights": [[1, 0.5], [0.5, 1]]}
    service.ok("PUT", f"{project}/questions/label", matrix)
    replies = {
        'There is no project "absent".': admin.get("/projects/absent"),
        "has been erased": admin.post(f"{project}/settings/rater?rater=ana", data={"role": "model"}),
        "has no rater": admin.post(f"{project}/settings/rater/erase?rater=nobody"),
        "Credit for near misses": admin.post(f"{project}/settings/question", data={"categories": "a\nb\nc"}),
        "A short name is": admin.post("/projects", data={"slug": "a b"}),
        "its “window” must be": admin.get(project, params={"window": "soon"}),
        "Load the page again": admin.post(f"{project}/previews", headers={"Content-Type": "multipart/form-data"}),
        "no page at this address": admin.get(f"{project}/tokens", headers={"Accept": "text/html"}),
    }
    for expected, reply in replies.items():
        assert expected in problem_in(reply)
    assert "PUT /api/v1/projects/absent" in service.get("/projects/absent").json()["detail"]


def test_every_flag_that_a_message_can_name_has_words_for_the_forms():
    source = Path(kappawatch.__file__).parent
    files = [path for part in ("files", "connectors", "intake") for path in (source / part).rglob("*.py")]
    named = {flag for path in files for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", path.read_text())}
    assert "--ignore" in named
    flags = named | set(map(flag_of, ReadOptions.model_fields))
    assert [flag for flag in flags if "--" in flag_words.for_forms(f"Say {flag} if so.")] == []


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ('Say --ignore "a --item" if not.', 'Use the role “Not read” for "a --item" if not.'),
        ("If so, say --layout wide.", "If so, use “A column for each rater” under “Layout”."),
        ("Name it in a --codebook.", "Name it in a codebook."),
        ("a--item.csv has --nothing.", "a--item.csv has --nothing."),
    ],
)
def test_a_flag_becomes_its_control_and_users_text_stays(message, reworded):
    assert flag_words.for_forms(message) == reworded


def test_a_preview_asks_and_advises_without_flags_and_has_the_controls_that_it_names(admin, project):
    preview = Preview(admin, project, "item,rater,value\n1,ana,yes\n1,gpt-4,no\n2,ana,NA\n2,gpt-4,no\n")
    assert '"NA" could be a category or mean that no label was given.' in preview.words
    assert not NOT_FOR_A_PAGE.search(preview.words)
    assert "under “" not in preview.words  # the buttons say it

    preview.send("menus", keep_na="true", role="gpt-4=gold")
    assert "New labels4" in preview.words
    assert 'Rater "gpt-4": role from human to gold' in preview.words
    assert "Raters’ roles: must be" in problem_in(preview.post("menus", role="gpt-4"))

    wide = Preview(admin, project, "item,ana,ben,cy\n1,yes,no,no\n2,no,no,yes\n3,yes,yes,yes\n")
    assert "use “A file or sheet for each coder” under “Layout”" in wide.words
    assert not NOT_FOR_A_PAGE.search(wide.words)


def test_saving_a_threshold_says_which_others_override_it(service, admin, project):
    service.ok("PUT", f"{project}/questions/tone", {"threshold": 0.8})
    service.ok("PUT", f"{project}/questions/topic", {"category_thresholds": {"spam": 0.4}})
    settings = f"{project}/settings"
    assert 'saved for the question "tone" (0.80).' in admin.submit(settings, {"threshold_of_pair": "0.5"})
    said = admin.submit(settings, {"threshold": "0.7"})
    assert 'for the question "tone" (0.80), the category "spam" (0.40) and each pair (0.50).' in said
    assert 'for the category "spam" (0.40).' in admin.submit(f"{settings}/question?question=topic", {"threshold": "0"})
    assert "overrides" not in admin.submit(f"{settings}/question?question=tone", {"threshold": "0.9"})
    assert "overrides" not in admin.submit(settings, {"title": "Reviews", "threshold": "0.7", "was:threshold": "0.7"})


def test_a_host_that_does_not_answer_is_named_in_plain_words(service, admin, project):
    admin.submit(f"{project}/channels", {"kind": "webhook", "url": f"http://127.0.0.1:{free_port()}/"})
    assert "Could not connect: nothing listens on that port." in admin.submit(f"{project}/channels/1/test")


def test_a_source_names_the_fields_to_slice_by_that_no_task_has(service, admin, project):
    studio = LabelStudioStandIn()
    fields = {"tool": "label-studio", "url": f"{studio.url}/projects/1", "attribute_fields": "text, lnag"}
    assert "the API token" in problem_in(admin.post(f"{project}/sources", data=fields))
    admin.submit(f"{project}/sources", fields | {"token": studio.TOKEN, "webhook": "false"})
    assert "No task so far" not in admin.read(f"{project}/sources")
    service.tick("reconcile")
    studio.stop()
    assert studio.hooks == {}
    assert "No task so far has a value in “lnag”." in words(admin.read(f"{project}/sources"))
