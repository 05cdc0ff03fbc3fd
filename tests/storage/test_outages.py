import threading

import pytest

from storage import locks, outages
from storage.archive import Archive, ConnectionLost
from tests.support.nights import DELIVERY, PAYMENT, Watch
from tests.support.processes import wait_until

pytestmark = pytest.mark.slow  # each restarts the server


@pytest.fixture
def archive(postgres):
    with Archive(postgres.new_database()) as opened:
        yield opened


def test_a_visit_waits_for_a_server_that_restarts(archive, postgres, caplog):
    watch = Watch(archive)
    recording = threading.Thread(target=watch.store().record, args=([watch.visit(PAYMENT, DELIVERY)],))
    with postgres.stopped():
        recording.start()
        wait_until(lambda: "waiting up to" in caplog.text)
    recording.join()
    assert watch.document.last_outcome == "new"


def test_a_server_that_stays_away_ends_the_step(archive, postgres, monkeypatch):
    monkeypatch.setattr(outages, "WAIT_SECONDS", 1)
    watch = Watch(archive)
    store = watch.store()
    with postgres.stopped(), pytest.raises(ConnectionLost):
        store.record([watch.visit(PAYMENT, DELIVERY)])
    assert watch.document.last_outcome is None


def test_the_runs_lock_is_taken_again_after_a_restart(archive, postgres):
    def held():
        with archive.read() as session:
            return session.connection().exec_driver_sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").first()

    with locks.run_lock(archive):
        with postgres.stopped():
            pass
        wait_until(held)
        with pytest.raises(locks.AlreadyRunning), locks.run_lock(archive):
            pass
    assert not held()
