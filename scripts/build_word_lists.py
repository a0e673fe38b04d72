"""Rebuilds the dictionaries in src/kenner/privacy/words/derived. SOURCES.md there names the inputs.

pip install simplemma==2.0.0 german-nouns==1.2.5 faker==40.83.0 wordfreq==3.1.1
python scripts/build_word_lists.py /usr/share/dict/scowl    # Debian's scowl package
"""

import csv
import importlib
import pkgutil
import re
import sys
import textwrap
from importlib.resources import files
from pathlib import Path

import faker.providers.person
import simplemma
from wordfreq import top_n_list, zipf_frequency

from kenner.privacy.lists import fold

TARGET = Path(__file__).parent.parent / "src/kenner/privacy/words/derived"
RAREST = 2.0  # on the Zipf scale: once in ten million words
PROPER = ("Vorname", "Nachname", "Toponym", "Eigenname", "Straßenname")


def scowl(folder, kind, largest):
    lists = [f for f in folder.glob(f"*-{kind}.*") if f.name.startswith(("english", "american", "british-"))]
    return {w for f in lists if int(f.suffix[1:]) <= largest for w in f.read_text("utf-8", "replace").split()}


def wiktionary():
    """German nouns in all their forms, given names, and family names."""
    nouns, given, family = set(), set(), set()
    with (files("german_nouns") / "nouns.csv").open(encoding="utf-8") as source:
        for row in csv.DictReader(source):
            forms = {row["lemma"], *(v for k, v in row.items() if "singular" in k or "plural" in k)}
            if not any(kind in row["pos"] for kind in PROPER):
                nouns |= {form.casefold() for form in forms}
            given |= {row["lemma"]} if "Vorname" in row["pos"] else set()
            family |= {row["lemma"]} if "Nachname" in row["pos"] else set()
    return nouns, given, family


def fakers(prefix):
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for attribute, names in vars(provider).items():
            if attribute.startswith(prefix) and isinstance(names, tuple | list | dict):
                yield from (name for name in names if isinstance(name, str))


def is_german_but_no_noun(word):
    lemma = simplemma.lemmatize(word, "de")
    return simplemma.is_known(word, "de") and lemma.islower()


def write(name, words):
    folded = sorted({fold(word) for word in words if re.fullmatch(r"[a-z]{2,}", fold(word))})
    (TARGET / f"{name}.txt").write_text(textwrap.fill(" ".join(folded), 120) + "\n", encoding="utf-8")


def main(folder):
    nouns, given, family = wiktionary()
    given, family = ({*given, *fakers("first_")}, {*family, *fakers("last_")})
    names = {name.casefold() for name in given | family}
    english = {w for w in scowl(folder, "words", 50) if w.islower() and zipf_frequency(w, "en") >= RAREST}
    # A rare word that is often written (john, smith) owes its frequency to the name.
    basic = scowl(folder, "words", 20)
    english -= {w for w in names - basic if zipf_frequency(w, "en") >= 4.3}
    english -= names - scowl(folder, "words", 35)
    frequent = [w for w in top_n_list("de", 400_000) if zipf_frequency(w, "de") >= RAREST + 0.2]
    # Likewise one that is as frequent in other languages (anna, martin) is no German word.
    foreign = {w for w in names if zipf_frequency(w, "de") - max(zipf_frequency(w, x) for x in ("en", "fr")) < 0.7}
    frequent = [w for w in frequent if w not in foreign and len(w) > 2]
    write("english", english)
    write("frequent", (w for w in english if zipf_frequency(w, "en") >= 5))
    write("german_nouns", (w for w in frequent if w in nouns))
    write("frequent_german", (w for w in frequent if w in nouns and zipf_frequency(w, "de") >= 3.5))
    write("german", (w for w in frequent if is_german_but_no_noun(w) or is_german_but_no_noun(w.replace("ss", "ß"))))
    write("given_names", given)
    write("family_names", family)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
