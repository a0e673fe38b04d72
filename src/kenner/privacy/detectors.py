"""Finds what identifies a person or a company."""

import re
from collections.abc import Sequence

from kenner.encoders.local import Encoders
from kenner.privacy.secrets import find_secrets
from kenner.privacy.spans import Span, matches, merge, replace


def find(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[list[Span]]:
    words = [list(re.finditer(r"\w+|[^\w\s]", text)) for text in texts]
    tags = encoders.tag([[word[0] for word in row] for row in words])
    mine = {word for value in known for word in re.findall(r"\w{3,}", value.casefold())}
    return [
        merge(
            text,
            [
                *find_secrets(text),
                *matches(re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}\w"), text, "email"),
                *(
                    Span(*w.span(), "name")
                    for w, p in zip(row, tag["PER"], strict=True)
                    if p > 0.1 or w[0].casefold() in mine
                ),
            ],
        )
        for text, row, tag in zip(texts, words, tags, strict=True)
    ]


def scrub(texts: Sequence[str], encoders: Encoders, known: Sequence[str] = ()) -> list[str]:
    return [replace(text, spans) for text, spans in zip(texts, find(texts, encoders, known), strict=True)]
