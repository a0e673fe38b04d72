"""Retires the notes whose files or symbols went, marks those that are in doubt, and takes both back on a return."""

from pathlib import Path

from kenner.notes.deciding import is_checked
from kenner.notes.events import Event
from kenner.notes.lessons import number
from kenner.notes.notebook import Notebook
from kenner.notes.repository import lacks


def check_against(notebook: Notebook, repository: Path) -> None:
    with notebook.reading() as bank:
        entries = list(filter(is_checked, bank.entries(status=None))) if bank else []
    checks = []
    for entry, lack in zip(entries, lacks(repository, [entry.text for entry in entries]), strict=True):
        gone, reason = (lack.gone, lack.reason) if lack else (False, "")
        if gone != bool(entry.attrs.get("stale")) or not (gone or reason == (entry.attrs.get("doubt") or "")):
            local = bool(entry.attrs.get("local"))
            checks.append(Event(kind="checked", by="Kenner", note=number(entry), text=reason, gone=gone, local=local))
    if checks:
        notebook.store().act(checks)
