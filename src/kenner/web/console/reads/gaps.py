"""Questions that keep needing a person, and that no published solution answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from sqlalchemy import Connection, exists, func, or_, select

from kenner.db.columns import now
from kenner.db.tables.desk import messages, tickets
from kenner.db.tables.solutions import solution_tickets, solutions
from kenner.encoders.floats import Floats, multilingual
from kenner.privacy.secrets import mask_secrets
from kenner.services import Services
from kenner.text.language import phrase

DAYS, TICKETS = 90, 200

_OPENING_MESSAGES, _QUESTION_CHARS, _QUESTION_WORDS = 5, 300, 3
_SHOWN = 20
_ALIKE = 0.62  # cosine under the multilingual embedder, so that a question and its translation count as one


@dataclass(frozen=True)
class Question:
    ticket_id: str
    customer_id: str
    text: str


@dataclass(frozen=True)
class Gap:
    """The first question is the one that the others are most like."""

    questions: Sequence[Question]

    @property
    def customers(self) -> int:
        return len({one.customer_id for one in self.questions})


def gaps(services: Services) -> list[Gap]:
    """Most asked first."""
    with services.db.read() as conn:
        questions = _questions(conn)
    if not questions:
        return []
    vectors = services.memory.encoders.embed([phrase("en", "ask_person"), *(one.text for one in questions)], "both")
    meanings = multilingual(vectors)
    asks_for_a_person = meanings[1:] @ meanings[0] >= _ALIKE
    found: list[Gap] = []
    for group in _groups(meanings[1:], left=~asks_for_a_person):
        if not services.solutions.match(questions[group[0]].text, vectors[1 + group[0]]):
            found.append(Gap([questions[n] for n in group]))
        if len(found) == _SHOWN:
            break
    return sorted(found, key=lambda gap: -gap.customers)


def _questions(conn: Connection) -> list[Question]:
    """Of each recent ticket that needed a person and taught nothing, the longest of its opening messages."""
    t, m = tickets.c, messages.c
    taught = exists().where(
        solution_tickets.c.ticket_id == t.id,
        solution_tickets.c.solution_id == solutions.c.id,
        solutions.c.status != "retired",
    )
    needed_a_person = or_(t.with_staff, t.assignee.is_not(None), t.status == "waiting")
    recent = select(t.id).where(t.updated_at > now() - timedelta(days=DAYS), needed_a_person, ~taught)
    ids = conn.scalars(recent.order_by(t.updated_at.desc()).limit(TICKETS)).all()
    opening = select(m.ticket_id, m.customer_id, func.substr(m.text, 1, 2 * _QUESTION_CHARS)).filter_by(role="customer")
    asked = defaultdict(list)
    for ticket_id, customer_id, text in conn.execute(
        opening.where(m.ticket_id.in_(ids), m.position <= _OPENING_MESSAGES)
    ):
        if len(text.split()) >= _QUESTION_WORDS:
            asked[ticket_id].append(Question(ticket_id, customer_id, mask_secrets(text)[:_QUESTION_CHARS]))
    return [max(asked[one], key=lambda question: len(question.text)) for one in ids if one in asked]


def _groups(meanings: Floats, left: np.ndarray) -> list[list[int]]:
    """Takes the question with the most neighbours, together with them, until none is left."""
    alike, groups = meanings @ meanings.T >= _ALIKE, []
    while left.any():
        centre = int(np.argmax(np.where(left, (alike & left).sum(axis=1), -1)))
        groups.append([centre, *(int(n) for n in np.flatnonzero(alike[centre] & left) if n != centre)])
        left[groups[-1]] = False
    return groups
