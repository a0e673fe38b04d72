"""Finds what identifies a person or a company: patterns, names and known values together."""

from collections.abc import Sequence

from kenner.encoders.local import Encoders
from kenner.privacy.addresses import find_addresses
from kenner.privacy.identifiers import find_identifiers
from kenner.privacy.known import known_values
from kenner.privacy.names import find_companies, find_names
from kenner.privacy.network import find_network
from kenner.privacy.secrets import find_secrets
from kenner.privacy.spans import Span, merge, replace


def find(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[list[Span]]:
    """For each text, what must go: in order and not overlapping."""
    values = known_values(known)
    return [
        merge(text, [*find_patterns(text), *values.find(text), *names])
        for text, names in zip(texts, find_names(texts, encoders), strict=True)
    ]


def scrub(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[str]:
    """Each text with a placeholder such as `[name]` for all that `find` finds."""
    return [replace(text, spans) for text, spans in zip(texts, find(texts, encoders, known), strict=True)]


def find_patterns(text: str) -> list[Span]:
    """All that has a telling shape."""
    finders = (find_secrets, find_network, find_addresses, find_identifiers, find_companies)
    return [span for finder in finders for span in finder(text)]
