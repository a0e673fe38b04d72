"""The classifiers that are fitted on the languages' examples, at first use. Their weights are then kept on disk."""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders, Space
from kenner.meaning import markup
from kenner.meaning.classifier import Chances, Classifier, Sample, Training
from kenner.meaning.words import Words, read
from kenner.text.language import having, tables, text_of
from kenner.text.literals import CODE_SPAN
from kenner.text.packaged import labelled_lines

OfTexts = Literal["acts", "claims", "follow_ups", "areas", "notes", "headings"]
OfSentences = Literal["clauses", "manners", "staff", "customer", "reversals"]
OfWords = Literal["roles", "cuts"]
Name = OfTexts | OfSentences | OfWords
Examples = tuple[list[Sample], list[str]]

_READ_CHARS = 600
_TOKEN = re.compile(r"\w+|[?!.,:`]")
_APOSTROPHES = str.maketrans("", "", "'’")
_WITH_ROLES = ("fact", "leans", "ended", "forget", "style", "others")
_locks: dict[Name, threading.Lock] = defaultdict(threading.Lock)


def classify(encoders: Encoders, name: OfTexts, texts: Sequence[str], vectors: Floats) -> list[Chances]:
    """Each text's probability of each label. `vectors` are in space `both`, but multilingual for `areas`."""
    return classifier(encoders, name).predict(list(map(_of_a_text, texts, vectors)))


def classify_sentences(encoders: Encoders, name: OfSentences, sentences: Sequence[Words]) -> list[Chances]:
    return classifier(encoders, name).predict([one.as_a_whole for one in sentences])


def classify_words(encoders: Encoders, name: OfWords, words: Words) -> list[Chances]:
    return classifier(encoders, name).predict(words.one_by_one)


def warm_up(encoders: Encoders, *names: Name) -> None:
    for name in names:
        classifier(encoders, name)


def classifier(encoders: Encoders, name: Name) -> Classifier:
    """Those who ask during the fit wait for it. At a start, requests and the curator all ask."""
    with _locks[name]:
        return _fitted(encoders, name)


@cache
def _fitted(encoders: Encoders, name: Name) -> Classifier:
    recipe = RECIPES[name]
    examples = [text_of(language, file) for file in recipe.files for language in having(file)]
    code = [(files(__package__) / f"{one}.py").read_text("utf-8") for one in ("classifier", "words", "examples")]

    def fit() -> dict[str, Any]:
        return Classifier.fit(*recipe.examples(encoders), recipe.training).arrays

    return Classifier(encoders.kept([name, examples, code], fit))


def _of_a_text(text: str, vector: Floats) -> Sample:
    """An embedding mostly tells the topic. What a text does is in its small words and their order, so both count."""
    found = _TOKEN.findall(CODE_SPAN.sub("`", text[:_READ_CHARS]).casefold().translate(_APOSTROPHES))
    words = ["^", *("0" if any(map(str.isdigit, word)) else word for word in found), "$"]
    endings = (f"{before} -{word[-2:]}" for before, word in pairwise(words) if before in "^:.`")  # tense and mood
    length = f"<{int(1.5 * math.log2(len(words)))}>"
    return Sample.single(vector, {*words, *map(" ".join, pairwise(words)), *endings, length})


def _texts(name: str, space: Space, encoders: Encoders, more: Sequence[tuple[str, str]] = ()) -> Examples:
    texts, labels = labelled_lines(*tables(name), *({label: text} for text, label in more))
    return list(map(_of_a_text, texts, encoders.embed(texts, space))), labels


def _acts(encoders: Encoders) -> Examples:
    """A request to forget must be noticed beside a question too, so each also comes with the last one before it."""
    forgetting: list[str] = []
    question = ""
    for message in markup.messages():
        text = " ".join(clause.text for clause in message)
        if any(clause.kind.startswith("forget") for clause in message):
            forgetting += [text, f"{text} {question}" if len(forgetting) % 4 else f"{question} {text}"]
        question = next((one.text for one in message if one.kind == "business" and one.text.endswith("?")), question)
    return _texts("acts", "both", encoders, [(text, "forget") for text in forgetting])


def _sentences(encoders: Encoders, labelled: Sequence[tuple[str, str]]) -> Examples:
    samples = [one.as_a_whole for one in read(encoders, [text for text, _ in labelled])]
    return samples, [label for _, label in labelled]


def _clauses(encoders: Encoders) -> Examples:
    marked = ((clause.text, clause.kind) for message in markup.messages() for clause in message)
    return _sentences(encoders, [*zip(*labelled_lines(*tables("clauses")), strict=True), *marked])


def _manners(encoders: Encoders) -> Examples:
    marked = (clause for message in markup.messages() for clause in message)
    return _sentences(encoders, [(one.text, one.manner) for one in marked])


def _reversals(encoders: Encoders) -> Examples:
    labelled = zip(*labelled_lines(*tables("notes")), strict=True)
    lasting = [
        (text, label)
        for n, (text, label) in enumerate(labelled)
        if label == "reversal" or (label == "lesson" and n % 2)
    ]
    return _sentences(encoders, lasting)


def of_tickets(speaker: str, encoders: Encoders, tickets: Sequence[markup.MarkedTicket] | None = None) -> Examples:
    said = (one for ticket in tickets or markup.tickets() for one in ticket.sentences)
    marked = ((one.text, one.label) for one in said if one.by_staff == (speaker == "staff"))
    return _sentences(encoders, [*zip(*labelled_lines(*tables(speaker)), strict=True), *marked])


def _roles(encoders: Encoders) -> Examples:
    marked = [clause for message in markup.messages() for clause in message if clause.kind in _WITH_ROLES]
    samples = [sample for words in read(encoders, [one.text for one in marked]) for sample in words.one_by_one]
    return samples, [role for one in marked for role in one.roles]


def _cuts(encoders: Encoders) -> Examples:
    """Whether a clause starts at a word, within a sentence."""
    texts, labels = [], []
    for message in markup.messages():
        written, start = [word for clause in message for word in clause.words], 0
        cuts = set(accumulate(len(clause.words) for clause in message))
        for end in sorted(n for n in cuts if n == len(written) or written[n - 1].endswith(tuple(".!?"))):
            texts.append(" ".join(written[start:end]))
            labels += ["cut" if n in cuts else "whole" for n in range(start + 1, end)]
            start = end
    return [sample for words in read(encoders, texts) for sample in words.one_by_one[1:]], labels


class Recipe(NamedTuple):
    files: tuple[str, ...]
    examples: Callable[[Encoders], Examples]
    training: Training = Training()


_FEW = Training(hidden=128, epochs=20)
RECIPES: dict[Name, Recipe] = {
    "acts": Recipe(("acts.toml", "messages.txt"), _acts, Training(hidden_dropout=0.6, spread=0.04)),
    "claims": Recipe(("claims.toml",), partial(_texts, "claims", "both"), _FEW),
    "follow_ups": Recipe(
        ("follow_ups.toml",), partial(_texts, "follow_ups", "both"), Training(128, 10, dropout=0.4, spread=0.15)
    ),
    "areas": Recipe(("areas.toml",), partial(_texts, "areas", "multilingual"), Training(hidden=64, epochs=40)),
    "notes": Recipe(("notes.toml",), partial(_texts, "notes", "both"), Training(128, 10, dropout=0.4, spread=0.1)),
    "reversals": Recipe(("notes.toml",), _reversals, Training(hidden=96, epochs=10)),
    "headings": Recipe(
        ("headings.toml",), partial(_texts, "headings", "both"), Training(96, 16, dropout=0.4, spread=0.25)
    ),
    "clauses": Recipe(("clauses.toml", "messages.txt"), _clauses),
    "manners": Recipe(("messages.txt",), _manners, Training(hidden=64, epochs=6)),
    "staff": Recipe(("staff.toml", "tickets.txt"), partial(of_tickets, "staff"), Training(hidden=128)),
    "customer": Recipe(("customer.toml", "tickets.txt"), partial(of_tickets, "customer"), Training(hidden=128)),
    "roles": Recipe(("messages.txt",), _roles, Training(hidden=96)),
    "cuts": Recipe(("messages.txt",), _cuts, Training(hidden=64, epochs=4)),
}
