import pytest

from tests.support.captures import FOLDER, answers, label_studio_bodies
from tests.support.files import workbook
from tests.support.service import Client
from tests.support.uploads import upload

LABELS = "item,rater,label\n1,ann,yes\n1,bob,no\n2,ann,no\n"


def test_a_file_is_stored_and_the_reply_says_how_it_was_read(service, project):
    reply = upload(service, project, LABELS).json()
    assert (reply["received"], reply["repeat"], reply["tables"][0]["layout"]) == (3, False, "long")
    assert answers(service, project, "label") == {"1/ann": "yes", "1/bob": "no", "2/ann": "no"}
    (record,) = service.all(f"{project}/imports")
    assert (record["name"], record["state"], record["written"]) == ("labels.csv", "finished", 3)


@pytest.mark.both_databases
def test_the_same_file_again_undoes_no_edit_until_its_record_is_removed(service, project):
    upload(service, project, LABELS)
    service.post_labels(project, [("1", "ann", "no")])
    assert upload(service, project, {"copy.csv": LABELS.replace(",", ";")}).json()["repeat"]
    assert answers(service, project, "label")["1/ann"] == "no"
    service.ok("DELETE", f"{project}/imports/{service.all(f'{project}/imports')[0]['id']}")
    assert not upload(service, project, LABELS).json()["repeat"]
    assert answers(service, project, "label")["1/ann"] == "yes"


def test_a_renamed_copy_of_a_file_without_ids_doubles_nothing(service, project):
    for name in ("wide.csv", "wide (1).csv"):
        upload(service, project, {name: "ann,bob\nyes,no\nno,no\n"})
    assert service.ok("GET", project)["n_labels"] == 4


def test_a_bad_row_refuses_all_the_files(service, project):
    service.ok("PUT", f"{project}/questions/label", {"categories": ["yes", "no"]})
    reply = upload(service, project, {"a.csv": LABELS, "b.csv": "item,rater,label\n3,ann,yes\n3,bob,yse\n"})
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith('b.csv, line 3, column "label": "yse" is not one of')
    assert (service.ok("GET", project)["n_labels"], service.all(f"{project}/imports")) == (0, [])


def test_options_are_form_fields(service, project):
    text = "a,b,c\n1,ann,NA\n2,ann,99\n3,ann,x\n"
    reply = upload(service, project, text, item="a", rater="b", label="c", missing=["NA", "99"], time="", question="q")
    assert reply.is_success, reply.text
    assert answers(service, project, "q") == {"3/ann": "x"}
    assert upload(service, project, LABELS, layuot="wide").status_code == 422


@pytest.mark.both_databases
def test_coders_workbooks_with_a_codebook(service, project):
    files = {f"{name}.xlsx": workbook(S=[["id", "tone"], [1, tone]]) for name, tone in [("ann", 1), ("gpt", 3)]}
    codebook = '[questions.tone]\nscale = "ordinal"\n[raters]\ngpt = "model"'
    assert upload(service, project, files, codebook).is_success
    assert answers(service, project, "tone") == {"1/ann": "1", "1/gpt": "3"}
    assert service.all(f"{project}/questions")[0]["scale"] == "ordinal"
    refused = upload(service, project, {"cy.xlsx": workbook(S=[["id", "tone"], [1, "calm"]])}, rater_name="cy")
    assert (refused.status_code, "row 2" in refused.json()["detail"]) == (422, True)


def test_an_ingest_token_declares_nothing(service, project):
    with Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]) as client:
        assert upload(client, project, LABELS, '[raters]\nann = "gold"').status_code == 403
        assert upload(client, project, LABELS, scale="nominal").status_code == 403
        assert upload(client, project, LABELS, categories="yes,no").status_code == 403
        assert upload(client, project, LABELS).status_code == 200


def test_real_writes_tell_an_ingest_token_what_a_dry_run_does(service, project):
    """`docs/roles.md` warns of this. Refusing it the dry run would hide nothing."""
    service.post_labels(project, [("1", "ann", "yes")])
    with Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]) as client:
        tried = [upload(client, project, f"item,rater,label\n1,ann,{guess}\n", dry_run=True) for guess in ("yes", "no")]
        assert [reply.json()["unchanged"] for reply in tried] == [1, 0]
        assert [client.post_labels(project, [("1", "ann", guess)]) for guess in ("yes", "no")] == [0, 1]


def test_exported_labels_import_back_unchanged(service, project):
    rows = [
        {"item": " 1", "rater": "Ann", "value": "NA", "item_text": "=1+1", "labeled_at": "2024-05-17T14:30:00.25Z"},
        {"item": " 1", "rater": "ann", "value": "a|b", "adjudication": True},
        {"item": "@2", "rater": "-x", "value": ["[a]", "b"], "question": "tags", "item_url": "https://example.org/2"},
        {"item": "@2", "rater": "ann", "value": [], "question": "tags"},
    ]
    service.post_labels(project, rows)
    exported = service.get(f"{project}/labels?format=csv").content
    copy = service.create_project("copy")
    assert upload(service, copy, exported).json()["received"] == 4
    assert sorted(service.get(f"{copy}/labels?format=csv").content.splitlines()) == sorted(exported.splitlines())


def test_label_studios_three_exports_count_each_annotation_once(service, project):
    def send(name):
        reply = upload(service, project, {name: (FOLDER / "label_studio" / name).read_bytes()})
        assert reply.json()["tables"][0]["layout"] == "Label Studio export"
        return answers(service, project), service.ok("GET", project)["n_labels"]

    first = send("export.json")
    assert first[0]["1/4"] == "Neutral"
    assert send("export.csv") == send("export-min.json") == first


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
def test_an_export_adds_nothing_to_what_the_webhook_has_sent(service, project, name):
    for number, body in label_studio_bodies().items():
        if number <= 25:  # the export was made at this point
            service.ok("POST", f"{project}/webhooks/label-studio", body)
    before = answers(service, project)
    versions = service.all(f"{project}/labels/versions", item="1", question="sentiment")
    assert upload(service, project, {name: (FOLDER / "label_studio" / name).read_bytes()}).is_success
    assert answers(service, project).items() >= before.items()
    assert service.all(f"{project}/labels/versions", item="1", question="sentiment") == versions


def test_another_file_of_the_same_name_without_ids_replaces_nothing_unless_asked(service, project):
    first, second = ("ann,bob\n" + rows * 4 for rows in ("yes,no\nno,no\n", "no,yes\nyes,yes\n"))
    upload(service, project, first)
    before = answers(service, project, "label")
    refused = upload(service, project, second)
    assert (refused.status_code, "rename it" in refused.text) == (409, True)
    assert upload(service, project, first).json()["repeat"]
    assert answers(service, project, "label") == before
    assert upload(service, project, second, again=True).is_success
    assert answers(service, project, "label")["labels row 1/ann"] == "no"


def test_the_export_carries_the_roles_of_raters_whom_a_project_does_not_know_yet(service, project):
    roles = {"ann": {}, "gpt": {"role": "model"}, "key": {"role": "gold"}, "new": {"excluded": True}}
    for name, settings in roles.items():
        service.ok("PUT", f"{project}/raters/{name}", settings)
    service.post_labels(project, [("1", name, "a") for name in roles])
    other = service.create_project("other")
    service.ok("PUT", f"{other}/raters/key", {})
    assert upload(service, other, service.get(f"{project}/labels", params={"format": "csv"}).content).is_success
    found = {label["rater"]: label["role"] for label in service.all(f"{other}/labels")}
    assert found == {"ann": "human", "gpt": "model", "key": "human", "new": "excluded"}
