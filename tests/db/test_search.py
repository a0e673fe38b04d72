"""The two indexes, in banks on either side of what counts as large."""

import numpy as np
import pytest
from sqlalchemy import text

from benchmarks import made_up
from kenner.db import keywords, local_index
from kenner.db.columns import now
from kenner.db.postgres import hnsw
from kenner.encoders.floats import unit
from kenner.memory.entries import Draft

SOLUTIONS = 400


@pytest.fixture
def large(memory, monkeypatch):
    monkeypatch.setattr(made_up, "CHUNK", SOLUTIONS)
    for index in (local_index, hnsw):
        monkeypatch.setattr(index, "LARGE", SOLUTIONS)
    made_up.load(memory, SOLUTIONS)
    memory.db.vectors.tend()
    return next(made_up.chunks(SOLUTIONS))


def searched(memory, search, kind="solutions"):
    with memory.db.read() as conn:
        return search(memory.find(conn, kind))


@pytest.mark.parametrize(("kind", "width"), [("named", 384), ("solutions", 768)])
def test_a_small_bank_is_searched_exactly(memory, kind, width):
    vectors = unit(np.random.default_rng(1).standard_normal((30, width), dtype=np.float32))
    with memory.db.write() as conn:
        memory.bank(conn, "named", "another").add(Draft("elsewhere", vectors[0][:384], now()))
        ids = [memory.bank(conn, kind).add(Draft("entry", vector, now())).id for vector in vectors]
    found = searched(memory, lambda bank: bank.nearest(vectors[0], 5), kind)
    best = np.argsort(-(vectors @ vectors[0]))[:5]
    assert list(found) == [ids[n] for n in best]
    assert list(found.values()) == pytest.approx(vectors[best] @ vectors[0], abs=2e-3)
    assert searched(memory, lambda bank: bank.vectors(ids), kind)[ids[3]] == pytest.approx(vectors[3], abs=1e-3)


def test_a_large_bank_finds_what_an_exact_search_does_and_follows_changes(memory, large):
    _, questions = made_up.questions(30)
    found = searched(memory, lambda bank: [set(bank.nearest(question, 10)) for question in questions])
    exact = large.ids[np.argsort(-(questions @ large.vectors.T))[:, :10]]
    assert np.mean([len(ids & set(best)) for ids, best in zip(found, exact.tolist(), strict=True)]) >= 9.5
    with memory.db.write() as conn:
        bank = memory.bank(conn, "solutions")
        added = bank.add(Draft("new", questions[0], now()))
        bank.set_status(int(exact[0, 0]), "retired")
        bank.delete([int(exact[0, 1])])
    assert list(searched(memory, lambda bank: bank.nearest(questions[0], 2))) == [added.id, exact[0, 2]]


@pytest.mark.only("postgres")
def test_a_large_bank_is_searched_through_a_graph_that_goes_when_it_does(memory, large):
    scans = text("SELECT pg_stat_get_xact_numscans(to_regclass('hnsw_bank_1'))")
    with memory.db.write() as conn:
        bank = memory.find(conn, "solutions")
        assert len(bank.nearest(large.vectors[0], 150)) == 150
        assert conn.scalar(scans) == 1
        memory.drop(bank)
        conn.execute(text("DELETE FROM properties WHERE name = 'indexing_until'"))
    memory.db.vectors.tend()
    with memory.db.read() as conn:
        assert conn.scalar(scans) is None


def test_a_bounded_keyword_search_keeps_the_best_matches(memory, large, monkeypatch):
    queries = [*made_up.questions(20)[0], "w0", "w0 w1 unheard"]
    exact = searched(memory, lambda bank: [bank.matching(query, 5) for query in queries])
    for name, value in {"LARGE": 0, "_COUNTED": 40, "_POSTINGS_READ": 60}.items():
        monkeypatch.setattr(keywords, name, value)
    bounded = searched(memory, lambda bank: [bank.matching(query, 5) for query in queries])
    for wanted, found in zip(exact[:20], bounded, strict=False):
        assert next(iter(found)) == next(iter(wanted))
        assert max(found.values()) == pytest.approx(max(wanted.values()), rel=0.05)
    assert [len(found) for found in bounded[20:]] == [5, 5]
    assert searched(memory, lambda bank: bank.matching("unheard", 5)) == {}
