"""Named banks. They have a namespace of their own, so no name reaches a customer's bank."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from kenner.api.access import AsStaff, AsStaffOrAgent, Id, Paged, SerialId, Wired
from kenner.db.paging import Page
from kenner.errors import NotAllowed
from kenner.memory.ledger import Record
from kenner.memory.named import Item, Mode
from kenner.memory.recall import Effort
from kenner.text.storable import Prose
from kenner.user import User

router = APIRouter(prefix="/api/banks/{bank}", tags=["Banks"])


def may_use(user: User, bank: str) -> bool:
    return user.role == "staff" or (user.role == "agent" and ("*" in user.banks or bank in user.banks))


async def _permitted(bank: Id, user: AsStaffOrAgent) -> str:
    if not may_use(user, bank):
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
async def recall(name: BankName, body: RecallRequest, services: Wired) -> Page[Recollection]:
    """The best items, however weak. Scores compare only within one answer."""
    # For a plain function FastAPI would take a second thread, to check the answer.
    hits = await to_thread.run_sync(
        services.named_banks.recall, name, body.query, body.limit, body.effort, body.max_tokens
    )
    return Page([Recollection(id=str(h.entry.id), ref=h.entry.ref, text=h.entry.text, score=h.score) for h in hits])


@router.get("/decisions")
def list_bank_decisions(bank: Id, user: AsStaff, services: Wired, paging: Paged) -> Page[Record]:
    """What the curator decided in a named bank, and why. Newest first."""
    return services.named_banks.decisions(bank, paging)


@router.post("/decisions/{decision_id}/undo", status_code=204)
def undo_bank_decision(bank: Id, decision_id: SerialId, user: AsStaff, services: Wired) -> None:
    services.named_banks.undo(bank, decision_id, user.name or user.id)
