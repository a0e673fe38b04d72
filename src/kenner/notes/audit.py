"""What the curator would make of some memory files. It needs no store and changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from kenner.batches import batched
from kenner.encoders.floats import Floats
from kenner.encoders.local import Encoders
from kenner.notes.comparing import NEIGHBOURS, Comparer, Wording, worth_comparing
from kenner.notes.files import NoteFile
from kenner.notes.judge import SPACE, verdicts, whole
from kenner.notes.markdown import Note
from kenner.notes.repository import lacks
from kenner.privacy.secrets import mask_secrets
from kenner.text.tokens import count_tokens

Verdict = Literal["keep", "duplicate", "stale", "task_log"]

_AT_ONCE = 256


@dataclass(eq=False)
class Finding:
    file: NoteFile
    note: Note
    text: str
    verdict: Verdict = "keep"
    reason: str = "a lasting lesson"
    duplicate_of: "Finding | None" = None
    reverses: bool = False

    @property
    def wording(self) -> Wording:
        return Wording(self.text, self.note.when, self.reverses)

    @property
    def place(self) -> dict[str, Any]:
        return {"file": self.file.name, "line": self.note.line}


def audit(
    encoders: Encoders,
    files: Sequence[NoteFile],
    repository: Path | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> list[Finding]:
    findings = [Finding(file, note, mask_secrets(note.text)) for file in files for note in whole(encoders, file.notes)]
    found = lacks(repository, [one.text for one in findings]) if repository else [None] * len(findings)
    lessons, vectors = [], []
    for batch in batched(zip(findings, found, strict=True), _AT_ONCE):
        embedded = encoders.embed([one.text for one, _ in batch], SPACE)
        judged = verdicts(encoders, [one.note for one, _ in batch], list(embedded))
        for (one, lack), vector, verdict in zip(batch, embedded, judged, strict=True):
            one.reverses = verdict.reverses
            if verdict.dropped:
                one.verdict, one.reason = "task_log", verdict.dropped
            elif lack and lack.gone:
                one.verdict, one.reason = "stale", lack.reason
            else:
                one.reason += f"; {lack.reason}" if lack else ""
                lessons.append(one)
                vectors.append(vector)
        progress(len(batch))
    _compare(lessons, np.array(vectors), Comparer(encoders))
    return findings


def report(files: Sequence[NoteFile], findings: Sequence[Finding]) -> dict[str, Any]:
    counts = Counter(one.verdict for one in findings)
    tokens: Counter[str] = Counter()
    for one in findings:
        tokens[one.verdict] += count_tokens(one.note.body)
    return {
        "files": len(files),
        "bytes": sum(file.size for file in files),
        "tokens": sum(count_tokens(file.text) for file in files),
        "verdicts": {verdict: {"notes": counts[verdict], "tokens": tokens[verdict]} for verdict in get_args(Verdict)},
        "dead_links": dead_links(files),
        "across_agents": [{**one.place, "agents": agents} for one, agents in across_agents(findings)],
        "entries": [
            {**one.place, "end_line": one.note.end_line, "verdict": one.verdict, "reason": one.reason, "text": one.text}
            | ({"duplicate_of": one.duplicate_of.place} if one.duplicate_of else {})
            for one in findings
        ],
    }


def dead_links(files: Sequence[NoteFile]) -> list[dict[str, Any]]:
    return [{"file": one.name, "line": line, "target": str(to)} for one in files for line, to in one.dead_links]


def across_agents(findings: Sequence[Finding]) -> list[tuple[Finding, list[str]]]:
    """The lessons that several agents each wrote down, the most widespread first."""
    agents: dict[Finding, set[str]] = defaultdict(set)
    for one in findings:
        if one.duplicate_of:
            agents[one.duplicate_of] |= {one.file.agent, one.duplicate_of.file.agent}
    return sorted(((one, sorted(names)) for one, names in agents.items() if len(names) > 1), key=lambda x: -len(x[1]))


def _compare(lessons: Sequence[Finding], vectors: Floats, comparer: Comparer) -> None:
    """As the curator does it: each note is compared with those that stand, and the fuller of two stands for both."""
    standing = np.ones(len(lessons), dtype=bool)
    for new, cosines in _against_earlier(vectors):
        later = lessons[new].wording
        near = np.flatnonzero((cosines >= later.least_cosine) & standing[:new])
        for old in near[np.argsort(-cosines[near], kind="stable")][:NEIGHBOURS].tolist():
            earlier = lessons[old].wording
            how = comparer.relation(earlier, later) if worth_comparing(earlier, later, cosines[old]) else "beside"
            if how in ("same", "narrower"):
                kept, spare = (new, old) if how == "narrower" else (old, new)
                standing[spare], lessons[spare].duplicate_of = False, lessons[kept]
                break
            if how == "replaces":
                standing[old], lessons[old].verdict = False, "stale"
                lessons[old].reason = f"reversed by {lessons[new].file.name}:{lessons[new].note.line}"
            elif how == "conflicts":
                lessons[new].reason += f"; in conflict with {lessons[old].file.name}:{lessons[old].note.line}"
    for one in lessons:
        while one.duplicate_of and one.duplicate_of.duplicate_of:
            one.duplicate_of = one.duplicate_of.duplicate_of
        if first := one.duplicate_of:
            one.verdict, one.reason = "duplicate", f"says the same as {first.file.name}:{first.note.line}"


def _against_earlier(vectors: Floats) -> Iterator[tuple[int, Floats]]:
    for start in range(0, len(vectors), _AT_ONCE):
        for n, row in enumerate(vectors[start : start + _AT_ONCE] @ vectors[: start + _AT_ONCE].T, start):
            yield n, row[:n]
