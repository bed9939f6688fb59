from tests.dashboard.support import Visitor, token, words


def test_a_reader_downloads_the_final_labels_with_the_sign_in_cookie(service, project):
    with Visitor(service, token(service, project, "read")) as reader, Visitor(service) as stranger:
        assert "No labels yet" in reader.read(f"{project}/export")
        service.post_labels(project, [("1", "ann", "cat"), ("1", "bo", "cat")])
        assert f'action="{project}/final/export"' in reader.read(f"{project}/export")
        reply = reader.get(f"{project}/final/export?format=csv&where=&unit=&answers=true")
        assert reply.headers["Content-Disposition"] == 'attachment; filename="reviews-final.csv"'
        assert reply.text.splitlines()[1].startswith("1,cat,consensus,")
        assert "is no list of regions" in words(reader.read(f"{project}/final/export", format="coco"))
        assert stranger.get(f"{project}/final/export").status_code == 303
