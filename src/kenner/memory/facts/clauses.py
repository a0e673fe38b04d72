"""Cuts a message into clauses that can each be kept or dropped alone."""

import re
from functools import cache

from kenner.memory.facts.vocabulary import data, tokens, words
from kenner.text.sentences import sentences

_LONGEST_SENTENCE, _LIST_ITEM_WORDS = 1000, 3
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_NOT_PROSE = re.compile(r"^\s*(?:>|\$ |at \S+ ?\(|[\[{<]|\d\d:\d\d|\d{4}-\d\d-\d\d|[A-Z_]{4,}=)")
_QUOTED = re.compile(r'["“„][^"“”„\n]{0,400}["”“]')
_REMARK = re.compile(r" ?\(([^()]{0,200})\)")
_JOINT = re.compile(
    r"((?:[,;:]| [-–—]|\.\.\.|…) (?:(?:and|but|so|und|aber) )?"
    r"| (?:and|but|so|because|although|und|aber|weil|denn) | (?=(?:if|falls|since (?:i|we)) ))",
    re.IGNORECASE,
)
_SUBJECTS = {"i": "I", "i'm": "I", "im": "I", "i've": "I", "we": "we", "we're": "we", "ich": "ich", "wir": "wir"}


def clauses(text: str) -> list[list[str]]:
    """The clauses of each sentence that the writer wrote: quotations, code and log lines are left out."""
    lines = _FENCED.sub("\n", text.replace("’", "'")).splitlines()
    prose = "\n".join(line.lstrip("-*• \t") for line in lines if not _NOT_PROSE.match(line))
    own = _QUOTED.sub(lambda quoted: '"…"' if quoted[0].count(" ") > 1 else quoted[0], prose)
    whole = (" ".join(one.split()) for one in sentences(own) if len(one) <= _LONGEST_SENTENCE)
    return [found for sentence in whole if (found := _cut(sentence))]


def tidy(clause: str) -> str:
    """Without the words that only frame it: "oh and by the way", "as I said"."""
    parts = _asides().sub("", clause).strip(" ,;:.!-–—^").split()
    while len(parts) > 1 and parts[0].lower().strip(",") in words("openers") and not _belongs(parts):
        del parts[0]
    return " ".join(parts)


def _belongs(parts: list[str]) -> bool:
    """ "No emojis" and "as a vegan" need their first word; "no I'm vegan" does not."""
    return parts[0].lower() in ("no", "as", "since") and parts[1].lower() not in words("pronouns", "possessives")


def _cut(sentence: str) -> list[str]:
    remarks = [remark for remark in _REMARK.findall(sentence) if _is_sentence(remark)]
    sentence = _REMARK.sub(lambda remark: "" if remark[1] in remarks else remark[0], sentence)
    first, *rest = _JOINT.split(sentence)
    found = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if _continues(found[-1], joint, piece):
            found[-1] += joint + piece
        else:
            found.append(_with_subject(found[-1], joint, piece))
    return [clause for piece in (*found, *remarks) if tokens(clause := tidy(piece))]


def _is_sentence(remark: str) -> bool:
    return bool(re.search(r"[:\[]|\w \d{4}", remark)) or len(remark.split()) > _LIST_ITEM_WORDS


def _continues(before: str, joint: str, piece: str) -> bool:
    """Whether the piece is a further item of a list, or the value after a label."""
    said, lead = tokens(piece), tokens(tidy(before))
    if not said or not lead or tidy(piece) != piece.strip(" .!") or words("openers").issuperset(lead):
        return False
    if joint.strip() == "and" and lead[0] in words("possessives") and said[0] == "i" and not _has_verb(lead):
        return True  # "my wife and I"
    if _has_verb(said) or said[0] in ("if", "falls", "which", "when"):
        return False
    if joint.strip() == ":":
        return len(lead) <= _LIST_ITEM_WORDS or len(said) <= _LIST_ITEM_WORDS
    if joint.strip(", ").lower() in ("and", "und"):
        return len(said) <= _LIST_ITEM_WORDS
    return joint == ", " and _has_verb(lead) and len(said) <= _LIST_ITEM_WORDS and not piece.islower()


def _has_verb(said: list[str]) -> bool:
    return not words("be", "verbs", "other_verbs", "pronouns").isdisjoint(said)


def _with_subject(before: str, joint: str, piece: str) -> str:
    """ "We use A and deploy with B" gives "we deploy with B"."""
    said, lead = tokens(piece), tokens(tidy(before))
    shares = joint.strip(", ").lower() in ("and", "und") and said and lead and lead[0] in _SUBJECTS
    if shares and said[0] in words("be", "verbs", "other_verbs") and words("pronouns").isdisjoint(said[:2]):
        return f"{_SUBJECTS[lead[0]]} {piece}"
    return piece


@cache
def _asides() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('words')['asides'])})\b[,:]?", re.IGNORECASE)
