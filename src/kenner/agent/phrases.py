"""The agent's fixed sentences."""

from kenner.text.language import Language
from kenner.text.packaged import packaged

_PHRASES = packaged(__package__, "phrases")


def phrase(language: Language, key: str, **values: str) -> str:
    return str(_PHRASES[language][key]).format(**values)
