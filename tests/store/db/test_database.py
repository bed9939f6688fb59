import pytest
from sqlalchemy import exc, literal_column, select

from kappawatch.store import service_facts
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.tables import labeling


def put(database, value):
    with database.write() as connection:
        service_facts.put(connection, "served_on", value)


def get(database):
    with database.read() as connection:
        return service_facts.get(connection, "served_on")


@pytest.mark.both_databases
def test_a_write_that_fails_leaves_nothing(runtime):
    put(runtime.database, "before")
    with pytest.raises(ZeroDivisionError), runtime.database.write() as connection:
        service_facts.put(connection, "served_on", "during")
        raise ZeroDivisionError
    assert get(runtime.database) == "before"


@pytest.mark.both_databases
def test_a_read_keeps_its_snapshot_while_others_commit(runtime):
    put(runtime.database, "before")
    with runtime.database.read() as snapshot:
        assert service_facts.get(snapshot, "served_on") == "before"
        put(runtime.database, "after")
        assert service_facts.get(snapshot, "served_on") == "before"
    assert get(runtime.database) == "after"


@pytest.mark.both_databases
def test_a_failed_read_leaves_its_connection_fit_to_write(runtime):
    with pytest.raises(exc.DBAPIError), runtime.database.read() as snapshot:
        snapshot.exec_driver_sql("SELECT nothing FROM nowhere")
    put(runtime.database, "after")
    assert get(runtime.database) == "after"


def test_many_rows_go_in_whole_and_in_order_or_not_at_all(runtime):
    table = labeling.service_facts

    def insert(rows):
        with runtime.database.write() as connection:
            insert_many(connection, table, ("name", "value"), rows)

    expected = []
    for size in (1, 99, 100, 101, 200, 257):
        rows = [(f"{size} {-number}", str(number)) for number in range(size)]
        with pytest.raises(exc.IntegrityError):
            insert([*rows, rows[0]])
        insert(rows)
        expected += rows
    with runtime.database.read() as connection:
        stored = connection.execute(select(table).order_by(literal_column("rowid"))).all()
    assert stored == expected


@pytest.mark.both_databases
def test_a_value_that_all_rows_share_goes_into_each(runtime):
    table = labeling.service_facts
    with runtime.database.write() as connection:
        for size in (1, 2, 257):
            insert_many(connection, table, ["name"], [(f"{size} {n}",) for n in range(size)], {"value": f"of {size}"})
        insert_many(connection, table, [], [()], {"name": "alone", "value": "all"})
        stored = dict(connection.execute(select(table)).all())
    assert stored == {f"{size} {n}": f"of {size}" for size in (1, 2, 257) for n in range(size)} | {"alone": "all"}
