"""The mapping file, which says who an imported customer is when signed in."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kenner.connectors.files.faults import Fault
from kenner.connectors.files.sheets import Sheet
from kenner.connectors.helpdesks.pieces import Shape
from kenner.connectors.helpdesks.spreadsheet import identifier
from kenner.text.storable import Key

_COLUMNS = {"source": ["source"], "customer": ["customer", "customer id"], "sub": ["sub"]}


class Link(Shape):
    source: Key
    customer: Key
    sub: Key


def read_links(file: Path, sources: Sequence[str]) -> Iterator[tuple[int, Link] | Fault]:
    """`sources` are those of the import. Where there is just one, the file need not name it."""
    sheet = Sheet(file, _COLUMNS)
    if not {"customer", "sub"} <= sheet.columns.keys():
        raise sheet.unusable("it needs the columns customer and sub")
    if "source" not in sheet.columns and len(sources) != 1:
        raise sheet.unusable("it needs a column source, which says whose customer each is: zendesk, chatwoot, …")
    for row in sheet.rows():
        if isinstance(row, Fault):
            yield row
            continue
        line, cells = row
        try:
            source = cells["source"].lower() if "source" in cells else sources[0]
            customer = identifier(cells["customer"])
            # A CSV export without customer ids knows its customers by their addresses, in lower case.
            yield (
                line,
                Link(source=source, customer=customer.lower() if "@" in customer else customer, sub=cells["sub"]),
            )
        except ValueError as error:
            yield Fault.of(file, line, error)
