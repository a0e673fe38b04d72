"""Tickets in a CSV file: a row for each ticket, or a row for each message."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import cast

from kenner.connectors.files.dates import Order, order_of, read_date
from kenner.connectors.files.faults import Fault
from kenner.connectors.files.mail import own_words
from kenner.connectors.files.sheets import Sheet, folded
from kenner.connectors.helpdesks.pieces import Head, Person, Piece, Post, Remark, unknown_customer
from kenner.desk.tickets import Speaker
from kenner.text.packaged import packaged

_WORDS = packaged(__package__, "columns")
_ROLES, _STATUSES, _FLAGS = (
    {folded(word): meaning for meaning, words in _WORDS[table].items() for word in words}
    for table in ("roles", "statuses", "flags")
)
_OWN = ("customer", "email", "name", "subject", "text")  # what tells a ticket without an id from the next
_HIDDEN = re.compile("not[ei]|intern|privat")
_ROUNDED, _DECORATED = re.compile(r"\d[.,]?\d*E\+\d+", re.IGNORECASE), re.compile(r"""(?:'|=")?#?(\d+)(?:[.,]0+|")?""")
_MAILBOX = re.compile(r"([^<>]*<)?([^\s<>@]+@[^\s<>@]+)>?")
_LABEL = re.compile(r"^([\w -]{3,20}):", re.MULTILINE)
_NOTHING = {"n/a", "#n/a", "na", "null", "none", "nan", "-", "–", "—"}

FIELDS: Mapping[str, list[str]] = _WORDS["columns"]

Row = Mapping[str, str]


@dataclass(frozen=True)
class Layout:
    """What the user has said about their CSV files. `columns` names the column of a field."""

    columns: Mapping[str, str] = field(default_factory=dict)
    dates: Order | None = None
    encoding: str | None = None


class Spreadsheet:
    def __init__(self, file: Path, layout: Layout) -> None:
        self._sheet = sheet = Sheet(file, FIELDS, layout.columns, layout.encoding)
        self._by_message = not sheet.columns.keys().isdisjoint({"role", "author"})
        if "text" not in sheet.columns and not {"subject", "answer"} <= sheet.columns.keys():
            raise sheet.unusable("no column holds the messages. Name it with --column text=NAME")
        if self._by_message and "answer" not in sheet.columns and "id" not in sheet.columns:
            raise sheet.unusable("no column says which ticket a message belongs to. Name it with --column id=NAME")
        self._by_message &= "role" in sheet.columns or "answer" not in sheet.columns
        try:
            dates = ((row[0], row[1].get("date", "")) for row in sheet.rows() if not isinstance(row, Fault))
            self._order = layout.dates or order_of(dates)
        except ValueError as error:
            raise sheet.unusable(f"{error}. Say which with --dates dmy, mdy or ymd") from None
        self._last: tuple[str, str] = ("", "")

    def read(self) -> Iterator[tuple[int, list[Piece]] | Fault]:
        yield 1, [self._account()]
        for found in self._sheet.rows():
            if isinstance(found, Fault):
                yield found
                continue
            line, cells = found
            row = defaultdict(str, {name: cell for name, cell in cells.items() if not _is_blank(name, cell)})
            try:
                yield line, list(self._pieces(row))
            except ValueError as error:
                yield Fault.of(self._sheet.file, line, error)

    def _account(self) -> Remark:
        used = self._sheet.columns
        read = ", ".join(f"{name} as {meaning}" for meaning, name in used.items())
        unused = ", ".join(name for name in self._sheet.header if name and name not in used.values())
        return Remark(f"Columns read: {read}." + (f" Not read: {unused}." if unused else ""))

    def _pieces(self, row: Row) -> Iterator[Piece]:
        if not (row["text"] or row["answer"] or row["note"]):
            raise ValueError("it has no message")
        ticket_id = identifier(row["id"]) if "id" in self._sheet.columns else _digest(*(row[name] for name in _OWN))
        if not ticket_id:
            raise ValueError("it has no ticket id")
        role, at, status = self._role(row, ticket_id), self._date(row), _STATUSES.get(folded(row["status"]))
        if status is None and row["status"]:
            status = "open"
            yield Remark(f"The status “{row['status'][:40]}” counts as open, so no fix is learned from it.")
        opening = row["text"] or ("" if self._by_message else row["subject"])
        said = [(role, opening)] if self._by_message else _dialogue(opening)
        said += [("staff", row["answer"]), ("note", row["note"])]
        if self._is_hidden(row):
            said = [("note", cell) for _, cell in said]
        # In a row by staff, a column such as Email may be about them.
        contact = _contact(row) if role == "customer" else {}
        # Two people may share a name, so a name alone joins no tickets.
        customer_id = identifier(row["customer"]) or contact.get("email", "").lower() or None
        yield Head(id=ticket_id, customer_id=customer_id, subject=row["subject"] or None, status=status, at=at)
        yield Person.model_validate({"id": customer_id or unknown_customer(ticket_id), **contact})
        for speaker, cell in said:
            if text := own_words(cell):
                yield Post(id=_digest(speaker, text, str(at)), ticket_id=ticket_id, text=text, role=speaker, at=at)

    def _role(self, row: Row, ticket_id: str) -> Speaker:
        if not self._by_message:
            if self._last[0] == ticket_id and self._last[1] != row["text"]:
                raise ValueError("its ticket goes on, but no column says who wrote what. Use --column role=NAME")
            self._last = ticket_id, row["text"]
            return "customer"
        if role := _ROLES.get(folded(row["role"] or row["author"])):
            return cast("Speaker", role)
        if row["role"]:
            raise ValueError(f"the role “{row['role'][:40]}” is none of customer, staff, bot and note")
        known = {folded(row[name]) for name in ("customer", "email", "name")} - {""}
        if not (known and row["author"]):
            raise ValueError("it does not say whether the customer or staff wrote it. Use --column role=NAME")
        return "staff" if known.isdisjoint(map(folded, re.split("[<>]", row["author"]))) else "customer"

    def _is_hidden(self, row: Row) -> bool:
        unpublished = "public" in self._sheet.columns and not _flag(row["public"], "public")
        marked = self._by_message and _HIDDEN.search(folded(row["kind"])) is not None
        return _flag(row["internal"], "internal") or unpublished or marked

    def _date(self, row: Row) -> datetime | None:
        text = f"{row['date']} {row['time']}".strip() if ":" not in row["date"] and ":" in row["time"] else row["date"]
        return read_date(text, self._order) if row["date"] else None


def _dialogue(cell: str) -> list[tuple[Speaker, str]]:
    """A whole chat in one cell, where lines start with "Customer:" and "Agent:". Anything else is the customer's."""
    labels = [(label, _ROLES[folded(label[1])]) for label in _LABEL.finditer(cell) if folded(label[1]) in _ROLES]
    if not {"customer", "staff"} <= {role for _, role in labels} or labels[0][0].start():
        return [("customer", cell)]
    ends = [*(label.start() for label, _ in labels[1:]), len(cell)]
    return [(role, cell[label.end() : end]) for (label, role), end in zip(labels, ends, strict=True)]


def _is_blank(name: str, cell: str) -> bool:
    return not cell or (name != "text" and cell.lower() in _NOTHING)


def _contact(row: Row) -> dict[str, str]:
    contact = {name: row[name] for name in ("name", "email", "company")}
    for cell in (row["email"], row["name"], row["author"]):
        if match := _MAILBOX.fullmatch(cell[:300]):
            name = "" if contact["name"] == cell else contact["name"]
            contact |= {"email": match[2], "name": name or (match[1] or "").strip('<" ')}
            break
    return {name: value for name, value in contact.items() if value and (name != "email" or "@" in value)}


def identifier(cell: str) -> str:
    if _ROUNDED.fullmatch(cell[:40]):
        raise ValueError(f"a spreadsheet has rounded the id to {cell[:40]}. Save that column as text")
    return match[1] if (match := _DECORATED.fullmatch(cell)) else cell


def _flag(cell: str, column: str) -> bool:
    if cell and (word := folded(cell)) not in _FLAGS:
        if word != "public" and not _HIDDEN.match(word):
            raise ValueError(f"“{cell[:40]}” does not say whether the message is {column}")
        return (word == "public") == (column == "public")
    return _FLAGS.get(folded(cell)) == "yes"


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]
