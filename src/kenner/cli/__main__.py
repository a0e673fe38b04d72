"""`python -m kenner.cli`, by which a hook starts an export."""

from kenner.cli import main

main()
