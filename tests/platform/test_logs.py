import json
import logging
import sys

import pytest

from kappawatch.platform.logs import Formatter
from kappawatch.platform.settings import Settings
from tests.support.data import from_table
from tests.support.receivers import Reply
from tests.support.servers import wait_for
from tests.support.service import ADMIN_TOKEN


@pytest.mark.parametrize("as_json", [True, False])
def test_a_secret_in_a_librarys_error_is_blanked(as_json):
    formatter = Formatter(Settings(secret_key='a "typed" phrase'), as_json=as_json)
    text = 'a "typed" phrase, kw_read_abc-123, whsec_abc+123= and redis://:p@ss@localhost/0'
    try:
        raise OSError(text)
    except OSError:
        line = formatter.format(logging.makeLogRecord({"msg": text, "exc_info": sys.exc_info()}))
    assert line.count("[secret], [secret], [secret] and redis://[secret]@localhost/0") == 2


def test_off_a_terminal_the_log_is_json_and_holds_no_secret_or_rater(processes, receiver):
    processes.set(log_level="debug")
    server, client = processes.serve()
    project = client.create_project()
    receiver.default = Reply(500)
    receiver.url += "/secret-path"
    receiver.subscribe(client, project)
    token = client.ok("POST", f"{project}/tokens", {"role": "read"})["token"]
    client.post_labels(project, from_table([[30, 30], [30, 30]], raters=("zofia", "ben")))
    client.ok("PUT", f"{project}/raters/zofia", {})
    wait_for(lambda: "did not arrive" in server.log.read_text())
    text = server.log.read_text()
    records = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    assert "recompute" in {record.get("job") for record in records}
    assert ("POST /projects/{slug}/tokens", 201) in {(record.get("route"), record.get("status")) for record in records}
    assert [secret for secret in (ADMIN_TOKEN, token, receiver.secret, "secret-path", "zofia") if secret in text] == []
