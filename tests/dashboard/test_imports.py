from playwright.sync_api import expect

from tests.dashboard.support import sign_in
from tests.support.captures import answers


def test_a_wrong_file_is_tried_uploaded_and_undone(service, project, page, tmp_path):
    service.post_labels(project, [("1", "ann", "a")])
    (tmp_path / "wrong.csv").write_text("item,rater,label\n1,ann,b\n1,cy,b\n")
    page.goto(f"{project}/sources")
    sign_in(page)
    page.locator("[name=file]").set_input_files(tmp_path / "wrong.csv")
    page.get_by_role("button", name="Dry run").click()
    expect(page.locator("#notices")).to_contain_text("Would import 2 labels: 1 new, 1 changed, 0 unchanged")
    assert answers(service, project, "label") == {"1/ann": "a"}

    page.get_by_role("button", name="Upload").click()  # the file is still chosen
    expect(page.locator("#notices")).to_contain_text("Imported 2 labels: 1 new, 1 changed, 0 unchanged")
    page.goto(f"{project}/sources")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notices")).to_contain_text("1 label removed, 1 restored")
    expect(page.locator("#current")).to_contain_text("Undone")
    assert answers(service, project, "label") == {"1/ann": "a"}


def test_a_repeated_file_does_not_hide_its_new_scale(admin, project):
    files = {"file": ("labels.csv", "item,rater,label\n1,ann,1\n1,bob,2\n")}
    admin.submit(f"{project}/imports", files=files)
    said = admin.submit(f"{project}/imports", {"scale": "ordinal"}, files=files)
    assert 'Question "label": scale from none to ordinal.' in said
