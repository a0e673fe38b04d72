"""The languages that Kenner speaks, the data in their folders, and which of them a text is in."""

import re
from functools import cache
from typing import Any, Literal, get_args

from kenner.text.packaged import packaged

Language = Literal["en", "de"]

_ENGLISH = """a about after all also am an and any are as at be because been before being but by can could did do does
doing don for from had has have he her here him his how i if in into is isn it its just ll m me my no not now of on or
our re s she should so some t than that the their them then there these they this those to too us ve very was we were
what when where which while who why will with would you your"""
_GERMAN = """aber alle als also am an auch auf aus bei beim bin bis da damit dann das dass dem den denn der des die
diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er es euch euer eure für gibt habe
haben hat hatte ich ihnen ihr ihre im in ist ja jetzt kann kein keine können man mehr mein meine meinem meinen meiner
mich mir mit nach nicht noch nur ob oder schon sehr sein seit sich sie sind so über um und uns unser unsere unserem
unseren unserer vom von vor war warum was welche wenn werden wie wir wird wo wurde zu zum zur"""

FUNCTION_WORDS = frozenset(f"{_ENGLISH} {_GERMAN}".split())
_SIGNS_OF_ENGLISH = frozenset(f"{_ENGLISH} hello hey please thanks thank yes need want help".split())
_SIGNS_OF_GERMAN = frozenset(f"{_GERMAN} hallo moin servus guten bitte danke nein brauche möchte hilfe".split())


def in_every_language(name: str) -> list[dict[str, Any]]:
    """The file of this name in each language's folder."""
    return [packaged(__package__, f"languages/{code}/{name}") for code in get_args(Language)]


@cache
def cues(kind: str) -> tuple[Any, ...]:
    """What all languages list under `kind` in their cues."""
    return tuple(cue for listed in in_every_language("cues") for cue in listed[kind])


def detect(text: str, default: Language = "en") -> Language:
    """The language that `text` is in, or `default` where it gives no sign."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    german = sum(word in _SIGNS_OF_GERMAN or not set("äöüß").isdisjoint(word) for word in words)
    english = sum(word in _SIGNS_OF_ENGLISH for word in words)
    if german == english:
        return default
    return "de" if german > english else "en"
