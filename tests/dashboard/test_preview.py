import json
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from kappawatch.dashboard.app import create_app
from kappawatch.runtime import Runtime
from tests.dashboard.support import Preview, Visitor, sign_in, words
from tests.support.captures import answers, everything_stored, row_counts
from tests.support.service import ADMIN_TOKEN, Service

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": alpha is 0.849 on an interval scale.
OBSERVERS = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
BATCH = "id,ann,bob,spare\n{0}1,yes,yes,no\n{0}2,no,yes,yes\n{0}3,no,no,yes\n"


def nested_file(path):
    units = [
        {
            "id": f"unit-{unit}",
            "lang": ("en", "de")[unit % 2],
            "annotations": [
                {"annotator": name, "grade": int(row[unit]), "tired": (unit + ord(name)) % 3 == 0}
                for name, row in OBSERVERS.items()
                if row[unit] != "."
            ],
        }
        for unit in range(12)
    ]
    path.write_text(json.dumps({"data": units}))
    return path


def open_preview(page, project, path):
    page.goto(f"{project}/sources")
    page.locator("[name=file]").set_input_files(path)
    page.get_by_role("button", name="Preview").click()


@contextmanager
def script_held_back(page):
    held = []
    page.route("**/main.js*", lambda route: held.append(route), times=1)
    yield
    [route] = held
    route.continue_()


def scored(service, project):
    return service.score(project)["krippendorff_alpha"]["value"]


def n_held(runtime):
    counts = row_counts(runtime)
    return counts["previews"] + counts["preview_chunks"]


def test_the_mturk_batch_and_nested_json_are_imported_by_picking(service, project, page, data_folder, tmp_path):
    page.goto(project)
    sign_in(page)
    open_preview(page, project, data_folder / "mturk_reprohum" / "batch_results.csv")
    page.get_by_label('"Answer.best_redun" holds the labels').check()
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    page.get_by_role("button", name="Read these").click()
    expect(page.locator("#counts dd")).to_have_text(["200", "135", "600", "0", "0"])
    assert row_counts(service.runtime)["labels"] == 0
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#notices")).to_contain_text("Imported 600 labels")
    assert scored(service, project) == pytest.approx(0.188593, abs=1e-6)

    other = service.create_project("nested")
    page.goto(f"{other}/sources")
    with script_held_back(page):  # on a slow line, a menu is in view before the script listens to it
        page.locator("[name=file]").set_input_files(nested_file(tmp_path / "study.json"))
        page.get_by_role("button", name="Preview").click()
        expect(page.get_by_label("Role of annotations.annotator")).to_have_value("rater")
        page.get_by_label("Role of annotations.tired").select_option(label="Labels")
    expect(page.locator("#counts")).to_contain_text("Question tired")
    page.get_by_label("Role of annotations.tired").select_option(label="Not read")
    expect(page.locator("#counts dd")).to_have_text(["12", "4", "41", "0", "0"])
    page.get_by_role("combobox", name="Scale").select_option("interval")
    expect(page.locator("#counts")).to_contain_text("scale from none to interval")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#notices")).to_contain_text("Imported 41 labels")
    assert scored(service, other) == pytest.approx(0.849, abs=5e-4)


@pytest.mark.both_databases
def test_a_mapping_is_remembered_for_its_shape_until_a_fresh_guess_an_undo_or_an_erasure(service, admin, project):
    def import_without_spare(batch):
        preview = Preview(admin, project, BATCH.format(batch), f"{batch}.csv")
        assert preview.menu("spare")[1] == "label"
        preview.pick({"spare": "ignore"})
        assert "Imported 6 labels" in preview.confirm()

    import_without_spare("a")
    assert "remembered" not in Preview(admin, project, BATCH.format("b").replace("bob", "cy")).words
    assert "remembered" not in Preview(admin, service.create_project("other"), BATCH.format("b")).words
    by_api = service.post(f"{project}/imports", files={"file": ("b.csv", BATCH.format("b"))}, data={"dry_run": "true"})
    assert by_api.json()["received"] == 9

    second = Preview(admin, project, BATCH.format("b"), "b.csv")
    assert "This project remembered" in second.words
    assert second.menu("spare")[1] == "ignore"
    second.send("guess")
    assert "remembered" not in second.words
    assert "Imported 9 labels" in second.confirm()

    import_without_spare("c")
    service.ok("POST", f"{project}/imports/{service.all(f'{project}/imports')[0]['id']}/undo")
    import_without_spare("d")
    waiting = Preview(admin, project, BATCH.format("e"))
    service.ok("DELETE", f"{project}/raters/spare")
    assert waiting.post("import").status_code == 404
    assert "spare" not in str(everything_stored(service.runtime))
    assert row_counts(service.runtime)["previews"] == 1  # the other project's


@pytest.mark.both_databases
def test_files_are_held_encrypted_and_only_while_their_preview_is_open(service, admin, project, advance):
    def start():
        preview = Preview(admin, project, BATCH.format("confidential"))
        service.tick("delete_previews")
        assert n_held(service.runtime) == 2
        return preview

    start()
    preview = start()  # in place of the first
    assert "confidential" not in str(everything_stored(service.runtime))
    with Visitor(service, ADMIN_TOKEN) as someone_else:
        assert someone_else.get(preview.address).status_code == 404
    preview.post("discard")
    assert n_held(service.runtime) == 0

    for leave in (lambda: advance(minutes=61), lambda: admin.post("/sign-out")):
        start()
        leave()
        service.tick("delete_previews")
        assert n_held(service.runtime) == 0

    admin.post("/sign-in", data={"token": ADMIN_TOKEN})
    preview = start()
    preview.pick({"spare": "ignore"})
    preview.confirm()
    assert n_held(service.runtime) == 0
    start()
    service.ok("DELETE", project)
    service.tick("delete")
    assert n_held(service.runtime) + row_counts(service.runtime)["remembered_mappings"] == 0


def test_only_what_was_shown_is_imported_by_any_process(service, admin, project):
    preview = Preview(admin, project, "item,rater,label\n1,ann,1\n1,bob,None\n2,ann,2\n2,bob,2\n3,ann,3\n3,bob,1\n")
    assert preview.post("import").status_code == 409
    preview.answer('"None" means that no label was given')
    assert preview.post("import", version="1").status_code == 409

    service.post_labels(project, [("0", "Ann", "1")])  # so that "ann" is now read as "Ann"
    assert "Nothing was imported" in preview.confirm()
    preview.look()
    second = Service(Runtime(service.runtime.settings), create_app)
    with Visitor(second) as preview.visitor:
        preview.visitor.cookies = admin.cookies
        assert "Imported 5 labels" in preview.confirm()
    second.stop()
    second.runtime.database.close()
    assert set(answers(service, project, "label")) == {"0/Ann", "1/Ann", "2/Ann", "2/bob", "3/Ann", "3/bob"}


def test_menus_and_settings_mend_a_file_that_is_refused(service, admin, project):
    content = "doc,who,said,lang\nx,Zoë,<b>,en\nx,Bo,no,en\ny,Zoë,no,de\ny,Bo,no,de\n".encode("cp1252")
    preview = Preview(admin, project, content)
    assert "cannot be imported" in preview.words
    preview.send("menus", encoding="cp1252")
    preview.pick({"doc": "item", "who": "rater", "said": "label", "lang": "attribute"})
    assert "Items2 Raters2 New labels4" in preview.words
    assert "<b>" not in preview.html
    preview.confirm()
    assert answers(service, project, "said") == {"x/Zoë": "<b>", "x/Bo": "no", "y/Zoë": "no", "y/Bo": "no"}

    preview = Preview(admin, project, content)
    preview.send("menus", encoding="cp1252")
    assert "This project remembered" in preview.words


def test_a_tools_export_of_spans_gets_counts_and_no_menus(admin, project, data_folder):
    preview = Preview(admin, project, (data_folder / "labelstudio_leoka" / "export.json").read_bytes(), "export.json")
    assert "Items130 Raters3" in preview.words
    assert "r001@example.org × " in preview.words
    # Of its 389 annotations, 384 have spans and 383 have a category.
    assert "Question label384 labels Question Category383 labels" in preview.words
    assert "Role of" not in preview.html


def test_a_notice_on_another_projects_page_names_its_project(service, admin, project):
    service.ok("PUT", project, {"title": "Moods <b>"})
    service.ok("PUT", "/projects/other", {})
    Preview(admin, project, BATCH.format("a")).post("import")
    assert "Project Moods <b>: Imported" in words(admin.read("/projects/other"))
    at_home = Preview(admin, project, BATCH.format("b")).confirm()
    assert "Imported" in at_home
    assert "Project Moods" not in at_home


def test_nested_keys_swap_their_roles_and_a_pick_that_cannot_be_followed_is_named(admin, project):
    labels = {rater: {f"t{item}": "ab"[item % 2] for item in range(5)} for rater in ("ann", "bob")}
    preview = Preview(admin, project, json.dumps(labels), "judges.json")
    assert "Items5 Raters2" in preview.words
    preview.pick({"$ key 2": "rater"})
    assert "Items2 Raters5" in preview.words
    assert "cannot take the role" not in preview.words
    preview.pick({"$ key": "ignore"})
    assert "“$ key” cannot take the role that you picked, and stays “Item id”" in preview.words


def test_a_mapping_file_and_a_codebook_are_followed(service, admin, project):
    mapping = '[[tables]]\nfile = "*"\nitem = ["id"]\nlabels = ["ann", "bob"]\n'
    files = {"mapping": ("m.toml", mapping), "codebook": ("c.toml", '[raters]\nbob = "model"\n')}
    preview = Preview(admin, project, BATCH.format("a"), **files)
    assert [preview.menu(column)[1] for column in ("id", "ann", "spare")] == ["item", "label", "ignore"]
    assert 'Rater "bob": role from human to model' in preview.words
    assert "Imported 6 labels" in preview.confirm()
