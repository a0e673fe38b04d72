"""Which of a customer's facts a message needs."""

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.memory.bank import Bank
from kenner.memory.entries import Entry
from kenner.text.tokens import count_tokens

_ABOUT_SELF = ["What do you know about me?", "What do you know about my setup?"]


def asks_about_self(encoders: Encoders, vector: Floats) -> bool:
    return bool((encoders.embed_examples(_ABOUT_SELF) @ vector).max() > 0.8)


def relevant_facts(bank: Bank, encoders: Encoders, query: str, vector: Floats, max_tokens: int) -> list[Entry]:
    floor = -1 if asks_about_self(encoders, vector) else 0.4
    near = bank.by_id([entry_id for entry_id, cosine in bank.nearest(vector, 20).items() if cosine > floor])
    return [entry for entry in near.values() if (max_tokens := max_tokens - count_tokens(entry.text)) >= 0]
