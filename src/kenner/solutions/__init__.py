"""From a resolved ticket, through the gate, to a shared fix and its outcomes."""
