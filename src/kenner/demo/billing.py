"""The company's own billing, kept in memory. It stands for the code that an app already has."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from kenner.errors import ToolError

PlanName = Literal["starter", "team", "business"]

_PLANS: dict[PlanName, tuple[int, int]] = {"starter": (19, 10_000), "team": (49, 100_000), "business": (199, 1_000_000)}


@dataclass
class Invoice:
    id: str
    issued: date
    amount: str
    status: Literal["paid", "refunded"] = "paid"


@dataclass(frozen=True)
class Plan:
    name: str
    price: str
    emails_included: int


@dataclass(frozen=True)
class Usage:
    emails_sent: int
    emails_left: int
    webhooks_delivered: int


class Account:
    """Every account starts alike: on the Team plan, and charged twice last month."""

    def __init__(self) -> None:
        month = datetime.now(UTC).date().replace(day=1)
        before = (month - timedelta(days=1)).replace(day=1)
        self.invoices = [Invoice(f"INV-{n}", day, "€49.00") for n, day in enumerate([before, before, month], 1001)]
        self.plan_name: PlanName = "team"

    def plan(self) -> Plan:
        euros, emails = _PLANS[self.plan_name]
        return Plan(self.plan_name.title(), f"€{euros} a month", emails)

    def usage(self) -> Usage:
        return Usage(8_412, self.plan().emails_included - 8_412, 23_977)

    def invoice(self, invoice_id: str) -> Invoice:
        if found := next((one for one in self.invoices if one.id == invoice_id), None):
            return found
        raise ToolError(f"Your account has no invoice {invoice_id}.")

    def refund(self, invoice_id: str) -> Invoice:
        if (invoice := self.invoice(invoice_id)).status == "refunded":
            raise ToolError(f"{invoice_id} is already refunded.")
        invoice.status = "refunded"
        return invoice


accounts: dict[str, Account] = defaultdict(Account)
