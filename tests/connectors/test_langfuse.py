"""Langfuse, against a stand-in. What is expected is worked out from the stand-in's own scores."""

import re
from datetime import datetime, timedelta

import httpx
import pytest

from kappawatch.connectors.langfuse.options import Cutoffs, LangfuseOptions
from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.projects import raters
from tests.support.captures import everything_stored, row_counts
from tests.support.langfuse import LangfuseStandIn

PROJECT = "/projects/reviews"
SOURCE = f"{PROJECT}/sources/langfuse"
DAY = timedelta(days=1)
MAPPED = {
    "questions": {"helpful-1": "helpful", "helpful-2": "helpful", "judge": "helpful"},
    "cutoffs": {"judge": "no < 0.5 <= yes"},
    "join_on_trace": ["judge"],
}


@pytest.fixture
def langfuse():
    langfuse = LangfuseStandIn(limit=30)
    yield langfuse
    langfuse.stop()


@pytest.fixture
def poll(service, advance):
    def poll(times=1, seconds=31):
        for _ in range(times):
            advance(seconds=seconds)
            service.tick("reconcile")

    return poll


def connect(service, langfuse, **options):
    return service.put(SOURCE, json={"url": langfuse.page_url, "token": langfuse.TOKEN, "options": options})


def ours(service):
    labels = service.all(f"{PROJECT}/labels", limit=1000)
    return {(label["question"], label["item"], label["rater"]): label["value"] for label in labels}


def theirs(langfuse, cutoff=0.5):
    """The labels that the stand-in's scores mean under `MAPPED`."""
    labels = {}
    for score in sorted(langfuse.scores.values(), key=lambda score: score["timestamp"]):
        trace = score["subject"].get("traceId", score["subject"]["id"])
        if score["source"] == "ANNOTATION":
            labels["helpful", trace, score["authorUserId"]] = score["value"]
        else:
            labels["helpful", trace, "model:judge"] = "yes" if score["value"] >= cutoff else "no"
    return labels


def fill(langfuse, n_traces):
    """Gives each trace two people's scores and a judge's, and returns the two seats' configs."""
    seats = [langfuse.add_config(name, ["no", "yes"]) for name in ("helpful-1", "helpful-2")]
    for number in range(n_traces):
        age = DAY + timedelta(minutes=number)
        langfuse.annotate(seats[0], f"t{number}", "ana", "yes" if number % 2 else "no", age=age)
        langfuse.annotate(seats[1], f"t{number}", "ben", "yes" if number % 3 else "no", age=age * 2)
        langfuse.add_score("judge", f"t{number}/o1", number % 10 / 10, age=age * 3, comment="A private reason.")
    return seats


def source_of(service):
    (source,) = service.all(f"{PROJECT}/sources")
    return source


def test_the_real_package_parses_the_stand_ins_replies(langfuse):
    from langfuse.api.client import LangfuseAPI  # the generated client alone, which traces and reports nothing

    fill(langfuse, 1)
    langfuse.add_config("stars", data_type="NUMERIC", minValue=1, maxValue=5)
    langfuse.add_score("thumb", "t0", True, source="API", subject={"kind": "session", "id": "s1"})
    langfuse.add_score("why", "t0", "Too long.", dataType="TEXT", age=9 * DAY)
    with httpx.Client(trust_env=False) as http:
        keys = {"username": langfuse.PUBLIC_KEY, "password": langfuse.SECRET_KEY}
        client = LangfuseAPI(base_url=langfuse.url, httpx_client=http, **keys)
        assert client.projects.get().data[0].id == "p1"
        configs = client.score_configs.get().data
        asked = {"fields": "details,subject,annotation", "limit": 3}
        first = client.scores.get_many(**asked)
        last = client.scores.get_many(**asked, cursor=first.meta.cursor)
        del next(iter(langfuse.scores.values()))["environment"]
        with pytest.raises(Exception, match="environment"):  # so it does check what it parses
            client.scores.get_many()
    assert [category.label for category in configs[0].categories] == ["no", "yes"]
    assert (configs[2].min_value, configs[2].max_value, last.meta.cursor) == (1, 5, None)
    assert [(each.value, each.author_user_id, each.subject.kind) for each in (*first.data, *last.data)] == [
        (True, None, "session"),
        ("no", "ana", "trace"),
        ("no", "ben", "trace"),
        (0, None, "observation"),
        ("Too long.", None, "trace"),
    ]
    assert last.data[0].subject.trace_id == "t0"


@pytest.mark.both_databases
def test_our_labels_equal_the_tools_after_edits_deletes_a_429_and_an_outage(service, langfuse, poll):
    seats = fill(langfuse, 110)
    assert connect(service, langfuse, **MAPPED, calls_per_minute=10).is_success
    langfuse.calls.clear()

    def fail_the_second_page(*reply):
        langfuse.intercept = lambda method, url: reply if "cursor" in url.params else None

    fail_the_second_page(429, {}, {"Retry-After": "90"})
    poll()
    assert (len(ours(service)), source_of(service)["failures"]) == (100, 0)
    calls = len(langfuse.calls)
    poll(2)
    assert len(langfuse.calls) == calls
    assert [each["state"] for each in service.all(f"{PROJECT}/imports")] == ["running"]
    fail_the_second_page(None, None)
    poll()
    assert "Cannot reach Langfuse" in source_of(service)["last_error"]
    langfuse.intercept = lambda method, url: None
    poll()
    assert ours(service) == theirs(langfuse)
    listed = [url for url in langfuse.calls if url.path.endswith("/scores")]
    assert sum("cursor" not in url.params for url in listed) == 1  # it never began again
    assert [(each["state"], each["total"]) for each in service.all(f"{PROJECT}/imports")] == [("finished", 330)]
    with service.runtime.database.read() as connection:
        roles = {rater.name: rater.role for rater in raters.of_project(connection, 1)}
    assert roles == {"ana": "human", "ben": "human", "model:judge": "model"}

    langfuse.annotate(seats[0], "new", "ana", "yes")
    langfuse.add_score("judge", "t1/o1", 0.9)  # a second run
    poll()
    assert ours(service) == theirs(langfuse)

    edited_at = clock.now()
    langfuse.annotate(seats[0], "t2", "ana", "yes")
    langfuse.unlisted.add(langfuse.annotate(seats[1], "t5", "ben", "yes"))
    gone = [score for score in langfuse.scores.values() if score["subject"]["id"] == "t6" or score["value"] == 0.9]
    for score in gone:
        del langfuse.scores[score["id"]]
    poll(seconds=600)
    poll()
    assert ("helpful", "t6", "ana") in ours(service)  # until a later poll has asked for it
    poll()
    assert ours(service) == theirs(langfuse)
    (edit,) = service.all(f"{PROJECT}/labels", item="t2", rater="ana")
    assert datetime.fromisoformat(edit["labeled_at"]) > edited_at

    langfuse.intercept = lambda method, url: (503, {})
    langfuse.annotate(seats[0], "t2", "ana", "no")
    langfuse.annotate(seats[1], "new", "ben", "no")
    before = ours(service)
    poll(3, seconds=600)
    assert (ours(service), source_of(service)["failures"]) == (before, 3)
    langfuse.intercept = lambda method, url: None
    poll(3, seconds=100)
    assert (ours(service), source_of(service)["failures"]) == (theirs(langfuse), 0)

    # The five calls of connecting are over, and polling has kept to its ten a minute.
    times = langfuse.call_times[5:]
    assert min(later - earlier for earlier, later in zip(times, times[10:], strict=False)) >= timedelta(minutes=1)
    assert langfuse.refused == 0
    stored = everything_stored(service.runtime)
    assert "private reason" not in stored
    assert langfuse.SECRET_KEY not in stored


def test_who_saves_anothers_score_corrects_it_and_neither_takes_nor_removes_their_label(service, langfuse, poll):
    def corrections():
        listed = service.all(f"{PROJECT}/labels", corrections=True)
        return {(each["item"], each["rater"]): (each["entered_by"], each["value"]) for each in listed}

    seats = fill(langfuse, 9)
    connect(service, langfuse, **MAPPED)
    poll()
    blind = theirs(langfuse)
    langfuse.annotate(seats[0], "t2", "ben", "yes")  # in ana's seat, besides his own
    langfuse.annotate(seats[0], "t3", "cy", "no")
    langfuse.annotate(seats[1], "t3", "lead", "no")  # a comment on ben's answer
    deleted = langfuse.annotate(seats[0], "t4", "lead", "yes")
    older_copy = dict(langfuse.scores[langfuse.annotate(seats[1], "t6", "ben", "no")])
    for number in range(100):  # so that the two copies are on different pages
        langfuse.add_score("unread", f"t{number}", "", age=timedelta(hours=1))
    langfuse.scores[older_copy["id"]].update(value="yes", authorUserId="lead", timestamp=clock.now().isoformat())
    langfuse.older_copies.append(older_copy)
    poll(2, seconds=600)
    expected = {("t2", "ana"): ("ben", "yes"), ("t3", "ana"): ("cy", "no"), ("t6", "ben"): ("lead", "yes")}
    assert (ours(service), corrections()) == (blind, expected | {("t4", "ana"): ("lead", "yes")})
    final = {row["item"]: row for row in service.all(f"{PROJECT}/final", question="helpful")}
    assert (final["t6"]["value"], final["t6"]["decided_by"]) == ("yes", "adjudication")  # though both people said no

    langfuse.annotate(seats[0], "t2", "ana", "no")  # she puts it back
    langfuse.annotate(seats[0], "t3", "ana", "no")  # she only answers in the comment
    del langfuse.scores[deleted], blind["helpful", "t4", "ana"], expected["t2", "ana"]
    service.ok("PUT", SOURCE, {"options": {"questions": dict.fromkeys(MAPPED["questions"], "useful")}})
    poll(2, seconds=600)
    blind = {("useful", item, rater): value for (_, item, rater), value in blind.items()}
    assert (ours(service), corrections()) == (blind, expected)

    langfuse.annotate(seats[0], "t8", "cy", "yes")
    poll(seconds=600)
    service.post_labels(PROJECT, [{"question": "useful", "item": "t0", "rater": "Ben", "value": "no"}])
    service.ok("DELETE", f"{PROJECT}/raters/Ben")  # who is not ben
    service.ok("DELETE", f"{PROJECT}/raters/lead")
    poll(2, seconds=600)
    assert ours(service) == blind
    service.ok("DELETE", f"{PROJECT}/raters/ana")
    poll(2, seconds=600)
    assert ours(service) == {key: value for key, value in blind.items() if "ana" not in key}
    assert not re.search(r"\b(ana|lead)\b", everything_stored(service.runtime))


def test_scores_that_expire_keep_their_labels_and_deleted_ones_do_not(service, langfuse, poll):
    config = langfuse.add_config("helpful", ["no", "yes"])
    ids = {days: langfuse.annotate(config, f"t{days}", "ana", "no", age=days * DAY) for days in (1, 2, 9, 40, 50, 99)}

    def items_after_losing(*ages):
        for days in ages:
            del langfuse.scores[ids[days]]
        poll(2, seconds=600)
        return {item for _, item, _ in ours(service)}

    connect(service, langfuse)
    poll()
    # A plan hides the oldest. The other has been deleted, since an older one is still listed.
    assert items_after_losing(99, 40) == {"t1", "t2", "t9", "t50", "t99"}
    langfuse.project["retentionDays"] = 7
    assert items_after_losing(50, 9) == {"t1", "t2", "t9", "t50", "t99"}
    del langfuse.project["retentionDays"]
    assert items_after_losing(2) == {"t1", "t9", "t50", "t99"}
    service.ok("PUT", SOURCE, {"options": {"keep_after_days": 60}})
    assert items_after_losing() == {"t1", "t99"}


def test_a_seat_that_is_added_later_with_other_answers_is_not_compared(service, langfuse, poll):
    langfuse.annotate(langfuse.add_config("stars-1", data_type="NUMERIC", maxValue=5), "t1", "ana", 5)
    connect(service, langfuse, questions={"stars-1": "stars", "stars-2": "stars"})
    later = langfuse.add_config("stars-2", data_type="NUMERIC", maxValue=10)
    langfuse.annotate(later, "t1", "ben", 10)
    poll()
    assert ours(service) == {("stars", "t1", "ana"): 5, (f"stars-2 ({later[-6:]})", "t1", "ben"): 10}


def test_the_connect_command_says_how_to_get_two_opinions_and_fetches_the_scores(processes, langfuse):
    fill(langfuse, 2)
    options = [f"--option=questions.{name}=helpful" for name in MAPPED["questions"]]
    options += ["--option=cutoffs.judge=no < 0.5 <= yes", "--option=join_on_trace=judge"]
    done = processes.run("connect", "langfuse", langfuse.page_url, "--project=bot", "--token", langfuse.TOKEN, *options)
    assert 'Connected "bot" to project p1 of Langfuse' in done.stdout
    assert done.stdout.count("give each person or seat a score config of their own") == 1
    assert done.stdout.endswith("The project has 6 labels.\n  helpful: nominal\n")
    assert langfuse.SECRET_KEY not in done.stdout + done.stderr


def test_changed_options_apply_to_stored_scores_even_those_that_the_tool_has_dropped(service, langfuse, poll):
    fill(langfuse, 10)
    langfuse.project["retentionDays"] = 3
    notes = connect(service, langfuse).json()["notes"]
    assert "a second person overwrites the first" in notes[0]
    assert '"helpful-1" (categories): answers of people to the question "helpful-1".' in notes
    poll()
    assert {key[0] for key in ours(service)} == {"helpful-1", "helpful-2", "judge"}
    assert ours(service)["judge", "t7/o1", "model:judge"] == 0.7

    expected, stricter = theirs(langfuse), theirs(langfuse, cutoff=0.8)
    langfuse.scores = {name: score for name, score in langfuse.scores.items() if score["source"] != "EVAL"}  # too old
    service.ok("PUT", SOURCE, {"options": MAPPED})
    poll(2)
    assert ours(service) == expected
    changed = service.ok("PUT", SOURCE, {"options": {"cutoffs": {"judge": "no < 0.8 <= yes"}}})
    assert any('cut at 0.8 into "no", "yes"' in note for note in changed["notes"])
    poll()
    assert ours(service) == stricter

    # What is deleted while the tool is disconnected is found afterwards.
    service.ok("DELETE", SOURCE)
    score = langfuse.scores.pop(next(iter(langfuse.scores)))
    del expected["helpful", score["subject"]["id"], score["authorUserId"]]
    assert connect(service, langfuse, **MAPPED).is_success
    poll(2)
    assert ours(service) == expected


def test_by_default_nothing_is_compared_that_may_not_be_and_nobody_gets_anothers_answer(service, langfuse, poll):
    tone = langfuse.add_config("tone", ["calm", "rude"])
    stars = langfuse.add_config("stars", data_type="NUMERIC", minValue=1, maxValue=5)
    safe = langfuse.add_config("safe", data_type="BOOLEAN")
    langfuse.annotate(tone, "t1", "ana", "calm")
    langfuse.annotate(tone, "t2", None, "calm")  # filled in by a program
    langfuse.annotate(stars, "t1", "ana", 5)
    langfuse.annotate(safe, "t1", "ana", True)
    langfuse.annotate(langfuse.add_config("why", data_type="TEXT"), "t1", "ana", "Some prose.")
    langfuse.add_score("tone", "t1", "rude", age=DAY)
    latest_run = langfuse.add_score("tone", "t1", "calm", age=timedelta(hours=1), id="with,comma")
    langfuse.add_score("tone", "t1", "rude", metadata={"evaluator_test": True})
    langfuse.add_score("tone", "t2", "rude")  # one run, two answers
    langfuse.add_score("tone", "t2", "calm")
    langfuse.add_score("tone", "t3/o1", "rude", age=DAY)
    langfuse.add_score("tone", "t3/o2", "calm")
    langfuse.add_score("stars", "t1", 1.0)  # the best, from 0 to 1
    langfuse.add_score("safe", "t1", 0.9)
    langfuse.add_score("tone", "t1", "rude", source="API")
    langfuse.add_score("odd", "t1", "", timestamp="1970-01-01T00:00:00.000Z")
    langfuse.scores[langfuse.add_score("odd", "t1", "", dataType="VECTOR")]["value"] = [1, 2]
    notes = " ".join(connect(service, langfuse).json()["notes"])
    for words in ('"odd", "why"', 'api_scores names them: "tone"', "another scale", "set join_on_trace"):
        assert words in notes
    poll()
    expected = {
        ("tone", "t1", "ana"): "calm",
        ("stars", "t1", "ana"): 5,
        ("safe", "t1", "ana"): True,
        ("tone", "t1", "model:tone"): "calm",
        ("tone", "t3/o1", "model:tone"): "rude",
        ("tone", "t3/o2", "model:tone"): "calm",
        ("stars (numeric)", "t1", "model:stars"): 1,
        ("safe (numeric)", "t1", "model:safe"): 0.9,
    }
    assert ours(service) == expected
    assert "Some prose" not in everything_stored(service.runtime)

    # A renamed config keeps its question, and another that takes its name gets one of its own.
    langfuse.configs[tone]["name"] = "manner"
    other = langfuse.add_config("tone", ["formal", "casual"])
    langfuse.annotate(tone, "t4", "ben", "rude")
    langfuse.annotate(other, "t4", "ben", "formal")
    del langfuse.scores[latest_run]
    service.ok("PUT", SOURCE, {"options": {"api_scores": ["tone"], "join_on_trace": ["tone"]}})
    poll(2)
    del expected["tone", "t3/o1", "model:tone"], expected["tone", "t3/o2", "model:tone"]  # they differ
    assert ours(service) == expected | {
        ("tone", "t4", "ben"): "rude",
        (f"tone ({other[-6:]})", "t4", "ben"): "formal",
        ("tone", "t1", "model:tone"): "rude",
        ("tone", "t1", "model:tone (API)"): "rude",
    }

    service.ok("DELETE", f"{PROJECT}/raters/ben")
    service.ok("DELETE", f"{PROJECT}/questions/stars")
    entries = row_counts(service.runtime)["feed_entries"]
    poll(2, seconds=600)
    assert row_counts(service.runtime)["feed_entries"] == entries == 10
    assert not [key for key in ours(service) if "ben" in key or "stars" in key]


def test_what_cannot_work_is_refused_with_its_cause_and_stores_nothing(service, langfuse):
    fill(langfuse, 1)
    langfuse.add_config("stars", data_type="NUMERIC")
    langfuse.add_config("mood", ["bad", "good"])
    good = {"url": langfuse.page_url, "token": langfuse.TOKEN}
    for change, cause in [
        ({"token": langfuse.SECRET_KEY}, "with a colon between them"),
        ({"url": f"{langfuse.url}/project/p2"}, "has no project p2"),
        ({"text_field": "input"}, "no field for a text"),
        ({"options": {"question": {}}}, "Its options are questions, cutoffs"),
        ({"options": {"cutoffs": {"judge": "0.5"}}}, "no < 0.5 <= yes"),
        ({"options": MAPPED | {"cutoffs": {"judge": "bad < 0.5 <= yes"}}}, 'people answer "helpful" with "no", "yes"'),
        ({"options": {"questions": {"stars": "helpful-1"}}}, "differ in their type or range"),
        ({"options": {"questions": {"mood": "helpful-1"}}}, "no category in common"),
    ]:
        reply = service.put(SOURCE, json=good | change)
        assert (reply.status_code, cause in reply.json()["detail"]) == (422, True), reply.text
    langfuse.intercept = lambda method, url: (404, {}) if "v3" in url.path else None
    assert "3.180" in service.put(SOURCE, json=good).json()["detail"]
    assert service.all("/projects") == []


def test_options_are_read_as_people_type_them():
    typed = ["questions.helpful-1=helpful", "questions= v1.2 = helpful", "cutoffs.j=a<0.3<=b < .7 ≤ c", "api-scores=x"]
    options = LangfuseOptions.changed({"calls_per_minute": 50}, LangfuseOptions.from_arguments(typed))
    assert (options.questions, options.api_scores) == ({"helpful-1": "helpful", "v1.2": "helpful"}, ["x"])
    assert [Cutoffs.parse(options.cutoffs["j"]).category_of(each) for each in (0.29, 0.3, 0.7, True)] == list("abcc")
    assert options.calls_per_minute == 50
    assert LangfuseOptions.changed(options.as_stored(), LangfuseOptions.from_arguments(["cutoffs="])).cutoffs == {}
    for wrong in ("questions", "questions=a", "cutoffs.j=a < 0.7 <= b < 0.3 <= c", "cutoffs.j=a <= 0.5 < b"):
        with pytest.raises(InvalidInputError):
            LangfuseOptions.changed({}, LangfuseOptions.from_arguments([wrong]))
