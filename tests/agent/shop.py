"""A host app with tools, which notes every time that one really runs."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from kenner import ToolError, User


@dataclass
class Order:
    id: str
    note: str


class Shop:
    def __init__(self):
        self.runs, self.banned, self.note = [], set(), "on its way"
        self.during_refund = lambda: None

    def equip(self, app):
        @app.tool(examples=["Where is my order?"])
        def orders(user: User) -> list[Order]:
            """List your orders. Use when the customer asks about a delivery."""
            self.runs.append(("orders", user.id))
            return [Order(f"{user.id}-1", self.note)]

        @app.tool(confirm=True, scope="billing", authorize=lambda user: user.id not in self.banned)
        def refund(user: User, order_id: str, amount: Annotated[int, Field(gt=0)]) -> str:
            """Refund an order. Use when the customer wants money back."""
            if amount > 500:
                raise ToolError("At most 500 can be refunded.")
            self.runs.append(("refund", user.id, order_id, amount))
            self.during_refund()
            return f"Refunded {amount}."

        return app
