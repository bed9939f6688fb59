import threading
from types import SimpleNamespace

from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.transactions import short_transaction


def test_on_sqlite_one_long_write_leaves_the_pause_of_another_to_labels(runtime, database_url, monkeypatch):
    began = threading.Event()
    seen_in_the_pause = []

    def second_long_write():
        with short_transaction(Database(database_url)):
            began.set()

    second = threading.Thread(target=second_long_write)

    def pause(_seconds):
        if threading.current_thread() is not second:
            second.start()
            seen_in_the_pause.append(began.wait(0.5))
            with runtime.database.write():
                seen_in_the_pause.append("a label")

    monkeypatch.setattr(transactions, "time", SimpleNamespace(monotonic=transactions.time.monotonic, sleep=pause))
    with short_transaction(runtime.database):
        pass
    second.join()
    assert seen_in_the_pause == [False, "a label"]
    assert began.is_set()
