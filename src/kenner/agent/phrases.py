"""The agent's fixed sentences."""

import tomllib
from importlib.resources import files

from kenner.text.language import Language

_PHRASES = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def phrase(language: Language, key: str, **values: str) -> str:
    return str(_PHRASES[language][key]).format(**values)
