from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import update

from kenner.db.columns import now
from kenner.db.tables.memory import banks
from kenner.desk import customers
from kenner.memory import journal
from tests.commands import kenner, started
from tests.databases import run
from tests.db.networks import Link, pooler
from tests.servers import wait_until

pytestmark = pytest.mark.only("postgres")


def say(memory, who, text):
    """As a replica that died before it could queue a job."""
    with memory.db.write() as conn:
        bank = memory.bank(conn, "customer", customers.ensure(conn, memory, who).id)
        memory.record(bank, "message", text, details={"language": "en"})
    return bank.id


def settled(db):
    with db.read() as conn:
        return journal.backlog(conn) == journal.Backlog(0, 0)


def test_a_server_learns_alone_and_queues_only_ids_while_a_worker_lives(caller, database_url):
    ada = caller("ada")
    ada.chat("We run Postgres 16 on Neon.")
    wait_until(ada.memories)
    run(database_url, "INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() + interval '1 h')")
    ada.chat("We deploy with Terraform on Hetzner.")
    ada.chat("Our app runs on Node 22.")
    jobs = wait_until(lambda: run(database_url, "SELECT task_name, args FROM procrastinate_jobs"))
    assert jobs == [("kenner.curate", {"bank_id": 1})]
    assert "Terraform" not in " ".join(ada.memories())
    run(database_url, "UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 min'")
    wait_until(lambda: "Terraform" in " ".join(ada.memories()))


def test_a_worker_behind_a_pooler_takes_over_lost_and_dead_jobs_and_outlasts_an_outage(settings, memory, database_url):
    say(memory, "ada", "We run Postgres 16 on Neon.")
    memory.db.jobs.offer([say(memory, "bob", "We deploy with Terraform on Hetzner."), 404])
    run(database_url, "UPDATE procrastinate_jobs SET status = 'doing' WHERE args ->> 'bank_id' = '2'")
    with memory.db.write() as conn:
        conn.execute(
            update(banks).filter_by(id=2).values(lease_owner="killed", lease_until=now() + timedelta(seconds=1))
        )
    with (
        pooler(database_url, 3) as pooled,
        closing(Link(pooled)) as link,
        started(settings.model_copy(update={"database_url": link.url}), "worker") as worker,
    ):
        wait_until(lambda: settled(memory.db) and not run(database_url, "SELECT FROM procrastinate_jobs"))
        link.state = "down"
        say(memory, "cem", "Our app runs on Node 22.")
        wait_until(lambda: "cannot be reached" in worker.stderr.readline())
        link.state = "up"
        wait_until(lambda: settled(memory.db))
        worker.terminate()
        assert worker.wait(60) == 0
        assert "Traceback" not in worker.stderr.read()
    assert run(database_url, "SELECT count(DISTINCT bank_id) FROM memories") == [(3,)]


@pytest.mark.only("sqlite")
def test_on_sqlite_a_worker_says_what_it_needs(settings):
    done = kenner(settings, "worker")
    assert (done.returncode, done.stderr.startswith("Error: A worker needs KENNER_DATABASE_URL")) == (1, True)
