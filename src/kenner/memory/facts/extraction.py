"""Finds the lasting facts in a message."""

import re

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.text.sentences import sentences

_STATEMENT = re.compile(r"\b(?:we (?:run|use)|we're on|runs on|wir nutzen)\b", re.IGNORECASE)


def facts_in(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if _STATEMENT.search(sentence)]


def states_fact(encoders: Encoders, text: str, vector: Floats) -> bool:
    """Whether the message only tells something lasting, and asks for nothing."""
    return facts_in(text) == sentences(text)
