import pytest
from sqlalchemy import exc

from kappawatch.store import service_facts

pytestmark = pytest.mark.both_databases


def put(database, value):
    with database.write() as connection:
        service_facts.put(connection, "served_on", value)


def get(database):
    with database.read() as connection:
        return service_facts.get(connection, "served_on")


def test_a_write_that_fails_leaves_nothing(runtime):
    put(runtime.database, "before")
    with pytest.raises(ZeroDivisionError), runtime.database.write() as connection:
        service_facts.put(connection, "served_on", "during")
        raise ZeroDivisionError
    assert get(runtime.database) == "before"


def test_a_read_keeps_its_snapshot_while_others_commit(runtime):
    put(runtime.database, "before")
    with runtime.database.read() as snapshot:
        assert service_facts.get(snapshot, "served_on") == "before"
        put(runtime.database, "after")
        assert service_facts.get(snapshot, "served_on") == "before"
    assert get(runtime.database) == "after"


def test_a_failed_read_leaves_its_connection_fit_to_write(runtime):
    with pytest.raises(exc.DBAPIError), runtime.database.read() as snapshot:
        snapshot.exec_driver_sql("SELECT nothing FROM nowhere")
    put(runtime.database, "after")
    assert get(runtime.database) == "after"
