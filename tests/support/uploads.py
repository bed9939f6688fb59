"""Imports and their undo, through the API."""


def upload(client, project, files, codebook=None, **options):
    """Takes one file's content, or contents by name. Returns the reply, whatever its status."""
    files = files if isinstance(files, dict) else {"labels.csv": files}
    parts = [("file", file) for file in files.items()] + ([("codebook", ("c.toml", codebook))] if codebook else [])
    return client.post(f"{project}/imports", files=parts, data=options)


def imported(client, project, files, codebook=None, **options):
    reply = upload(client, project, files, codebook, **options)
    assert reply.is_success, reply.text
    return reply.json()


def undo(client, project, reply):
    return client.ok("POST", f"{project}/imports/{reply['id']}/undo")


def rows(*lines, header="item,rater,label"):
    return "\n".join([header, *lines]) + "\n"


def counts(reply):
    return reply["new"], reply["changed"], reply["unchanged"]
