"""Named banks. They have a namespace of their own, so no name reaches a customer's bank."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from kenner.api.access import AsStaffOrAgent, Id, Wired
from kenner.db.paging import Page
from kenner.errors import NotAllowed
from kenner.memory.named import Item, Mode
from kenner.memory.recall import Effort
from kenner.text.storable import Prose

router = APIRouter(prefix="/api/banks/{bank}", tags=["Banks"])


async def _permitted(bank: Id, user: AsStaffOrAgent) -> str:
    if not user.may_use_bank(bank):
        raise NotAllowed("This bank is not among the token's `banks`.")
    return bank


BankName = Annotated[str, Depends(_permitted)]


class StoreRequest(BaseModel):
    items: list[Item] = Field(min_length=1, max_length=1000)
    mode: Mode = "extract"


class Stored(BaseModel):
    """`ids` is empty in extract mode, where the curator decides later what is kept."""

    accepted: int
    ids: list[str]


class RecallRequest(BaseModel):
    query: Prose
    limit: int = Field(default=10, ge=1, le=200)
    max_tokens: int = Field(default=4096, ge=1)
    effort: Effort = "fast"


class Recollection(BaseModel):
    id: str
    ref: str | None
    text: str
    score: float


@router.post("/memories")
def store(name: BankName, body: StoreRequest, user: AsStaffOrAgent, services: Wired) -> Stored:
    """Verbatim items are recallable on return, and never merged or evicted."""
    if body.mode == "verbatim":
        return Stored(accepted=len(body.items), ids=[str(one) for one in services.named_banks.keep(name, body.items)])
    services.named_banks.observe(name, body.items, user.id)
    return Stored(accepted=len(body.items), ids=[])


@router.post("/recall")
def recall(name: BankName, body: RecallRequest, services: Wired) -> Page[Recollection]:
    """The best items, however weak. Scores compare only within one answer."""
    hits = services.named_banks.recall(name, body.query, body.limit, body.effort, body.max_tokens)
    return Page([Recollection(id=str(h.entry.id), ref=h.entry.ref, text=h.entry.text, score=h.score) for h in hits])
