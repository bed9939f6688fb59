"""A tool's own options and notes on the Sources page."""

import html

from tests.support.captures import answers
from tests.support.langfuse import LangfuseStandIn


def test_options_are_given_on_connecting_shown_and_changed(service, project, admin):
    langfuse = LangfuseStandIn()
    langfuse.annotate(langfuse.add_config("<b>seat</b>", ["no", "yes"]), "t1", "ana", "yes")
    langfuse.add_score("judge", "t1", 0.6)
    service.ok("PUT", f"{project}/questions/emptied", {})
    options = {"langfuse.questions": "<b>seat</b> = helpful\r\njudge = helpful", "langfuse.calls_per_minute": ""}
    address = {"tool": "langfuse", "url": langfuse.page_url, "token": langfuse.TOKEN}
    admin.submit(f"{project}/sources", address | options)
    page = admin.get(f"{project}/sources").text
    assert "<b>seat" not in page
    for words in ("a second person overwrites the first", "<b>seat</b> = helpful\njudge = helpful</textarea>"):
        assert words in html.unescape(page)

    service.tick("reconcile")
    admin.submit(f"{project}/sources/langfuse/options", options | {"langfuse.cutoffs": "judge = no < 0.7 <= yes"})
    service.tick("reconcile")
    langfuse.stop()
    assert answers(service, project, "helpful") == {"t1/ana": "yes", "t1/model:judge": "no"}
    assert "question=helpful" in admin.get(project).text.partition("<main")[0]  # not a question that is now empty
