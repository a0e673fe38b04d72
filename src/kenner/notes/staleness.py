"""Retires the notes whose files or symbols are gone, and brings them back when those return."""

from pathlib import Path

from kenner.memory.decisions import Retire
from kenner.memory.ledger import Ledger
from kenner.notes.notebook import Notebook
from kenner.notes.policy import twin_of
from kenner.notes.repository import stale


def check_against(notebook: Notebook, repository: Path) -> None:
    with notebook.reading() as bank:
        if bank is None:
            return
        # One that is active although it was found stale has been restored by hand, which stands.
        entries = [entry for entry in bank.entries() if not entry.attrs.get("stale")]
        entries += [entry for entry in bank.entries(status="retired") if entry.attrs.get("stale")]
    reasons = stale(repository, [entry.text for entry in entries])
    changes = [(one, why) for one, why in zip(entries, reasons, strict=True) if bool(why) == (one.status == "active")]
    with notebook.writing() as bank:
        ledger = Ledger(bank, notebook.policy)
        for entry, reason in changes:
            if bank.by_id([entry.id]).get(entry.id) != entry:
                continue  # changed in the meantime; the next check sees it
            bank.annotate(entry.id, attrs={**entry.attrs, "stale": bool(reason)})
            if reason:
                ledger.apply(Retire(entry.id, reason))
            elif not twin_of(bank, entry.text, bank.vectors([entry.id])[entry.id]):
                ledger.restore(entry.id, "what it names is in the repository again")
