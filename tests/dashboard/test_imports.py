from playwright.sync_api import expect

from tests.dashboard.support import Preview, sign_in
from tests.support.captures import answers


def test_a_wrong_file_is_tried_uploaded_and_undone(service, project, page, tmp_path):
    service.post_labels(project, [("1", "ann", "a")])
    (tmp_path / "wrong.csv").write_text("item,rater,label\n1,ann,b\n1,cy,b\n")
    page.goto(f"{project}/sources")
    sign_in(page)
    page.locator("[name=file]").set_input_files(tmp_path / "wrong.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#counts dd")).to_have_text(["1", "2", "1", "1", "0"])
    assert answers(service, project, "label") == {"1/ann": "a"}

    page.get_by_role("button", name="Import").click()
    expect(page.locator("#notices")).to_contain_text("Imported 2 labels: 1 new, 1 changed, 0 unchanged")
    page.goto(f"{project}/sources")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notices")).to_contain_text("1 label removed, 1 restored")
    expect(page.locator("#current")).to_contain_text("Undone")
    assert answers(service, project, "label") == {"1/ann": "a"}


def test_a_repeated_file_does_not_hide_its_new_scale(admin, project):
    content = "item,rater,label\n1,ann,1\n1,bob,2\n"
    Preview(admin, project, content).confirm()
    again = Preview(admin, project, content)
    again.send("menus", scale="ordinal")
    assert 'Question "label": scale from none to ordinal.' in again.confirm()


def test_a_shorter_file_removes_labels_only_if_that_is_ticked(service, admin, project):
    Preview(admin, project, "item,rater,label\n1,ann,a\n1,bob,b\n").confirm()
    shorter = Preview(admin, project, "item,rater,label\n1,ann,a\n")
    assert "Remove the 1 label that an earlier file" in shorter.words
    shorter.send("menus", remove_missing="true")
    assert len(answers(service, project, "label")) == 2
    assert "Removed 1 label" in shorter.confirm()
    assert answers(service, project, "label") == {"1/ann": "a"}
