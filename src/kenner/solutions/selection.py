"""Picks a ticket's problem and its fix from the sentences that were written."""

from kenner.encoders.local import Encoders
from kenner.solutions.dialogue import Dialogue
from kenner.solutions.entries import Lesson, Nothing


def select(dialogue: Dialogue, encoders: Encoders) -> Lesson | Nothing:
    if not dialogue.texts("staff"):
        return Nothing("no member of staff replied")
    return Lesson((dialogue.texts("customer") or [dialogue.subject])[0][:300], dialogue.texts("staff")[-1])
