import numpy as np
import pytest

from kenner.meaning import markup
from kenner.meaning.classifier import Classifier, Sample, Training
from kenner.meaning.relation import relations
from kenner.meaning.statements import statements


@pytest.mark.parametrize(
    ("earlier", "later", "relation"),
    [
        ("Run `make db` before the tests.", "Before running the tests, run `make db`.", "same"),
        ("Pin numpy.", "Pin numpy below 2, because the old wheels break on import.", "narrower"),
        ("Enable the cache in CI.", "Never enable the cache in CI.", "opposite"),
        ("The API listens on port 8080.", "The worker listens on port 9090.", "beside"),
        ("Use tabs in Makefiles.", "The customer portal is deployed on Fridays.", "unrelated"),
    ],
)
def test_how_one_piece_of_advice_stands_to_another(encoders, earlier, later, relation):
    old, new = statements(encoders, [earlier, later])
    (chances,) = relations([old], new, "advice")
    assert max(chances, key=chances.get) == relation


def test_the_classifier_learns_what_no_line_can_part_and_doubts_what_is_in_doubt():
    points = np.random.default_rng(1).uniform(-1, 1, (900, 2))
    samples = [Sample.single(point, ["noisy"] * (n % 3 == 0)) for n, point in enumerate(points)]
    labels = [str(n % 2 == 0 if n % 3 == 0 else x * y > 0) for n, (x, y) in enumerate(points)]
    fitted = Classifier.fit(samples, labels, Training(hidden=32, epochs=60, rate=0.02, dropout=0, hidden_dropout=0))
    asked = [Sample.single([0.6, 0.6]), Sample.single([0.6, -0.6]), Sample.single([0.6, 0.6], ["noisy"])]
    agree, differ, noisy = (one["True"] for one in Classifier(fitted.arrays).predict(asked))
    assert agree > 0.9 > 0.8 > noisy > 0.2 > 0.1 > differ


def test_the_annotated_examples_use_only_known_labels():
    clauses = [clause for message in markup.messages() for clause in message]
    assert len({one.kind for one in clauses}) == 13
    assert {one.manner for one in clauses} == {"plain", "changed", "added", "corrected"}
    assert len({(one.by_staff, one.label) for ticket in markup.tickets() for one in ticket.sentences}) == 15
