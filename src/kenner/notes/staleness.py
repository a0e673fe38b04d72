"""Retires the notes whose files or symbols are gone, and brings them back when those return."""

from pathlib import Path

from kenner.memory.bank import Bank
from kenner.memory.decisions import Retire
from kenner.memory.entries import Entry
from kenner.memory.ledger import Ledger
from kenner.notes.notebook import Notebook
from kenner.notes.policy import twin_of
from kenner.notes.repository import stale
from kenner.notes.sameness import Sameness


def check_against(notebook: Notebook, repository: Path) -> None:
    with notebook.reading() as bank:
        if bank is None:
            return
        # One that is active although it was found stale has been restored by hand, which stands.
        entries = [entry for entry in bank.entries() if not entry.attrs.get("stale")]
        entries += [entry for entry in bank.entries(status="retired") if entry.attrs.get("stale")]
    reasons = stale(repository, [entry.text for entry in entries])
    changes = [(one, why) for one, why in zip(entries, reasons, strict=True) if bool(why) == (one.status == "active")]
    sameness = Sameness(notebook.memory.encoders)

    def has_a_twin(bank: Bank, entry: Entry) -> bool:
        return any(twin_of(bank, entry.text, vector, sameness) for vector in bank.vectors([entry.id]).values())

    with notebook.reading() as bank:
        for entry, reason in changes:
            if bank and not reason:
                has_a_twin(bank, entry)  # reads the notes before any writer has to wait
    with notebook.writing() as bank:
        ledger = Ledger(bank, notebook.policy)
        for entry, reason in changes:
            if bank.by_id([entry.id]).get(entry.id) != entry:
                continue  # changed in the meantime; the next check sees it
            bank.annotate(entry.id, attrs={**entry.attrs, "stale": bool(reason)})
            if reason:
                ledger.apply(Retire(entry.id, reason))
            elif not has_a_twin(bank, entry):
                ledger.restore(entry.id, "what it names is in the repository again")
