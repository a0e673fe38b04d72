"""Hindsight's paths and answers. They follow its contract and not Kenner's, so they are not in the OpenAPI file."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi import Request as HttpRequest

from kenner.api.access import AsStaffOrAgent, Id, Wired
from kenner.api.banks import BankName, may_use
from kenner.connectors.hindsight import reflecting
from kenner.connectors.hindsight.banks import HindsightBank, Profile, all_banks
from kenner.connectors.hindsight.requests import (
    FACT_TYPE,
    BankRequest,
    BanksQuery,
    Disposition,
    ListQuery,
    RecallRequest,
    ReflectRequest,
    Request,
    RetainRequest,
)
from kenner.errors import NotFound
from kenner.memory.entries import Entry

router = APIRouter(prefix="/v1/default", include_in_schema=False)

Json = dict[str, Any]


async def _bank(name: BankName, services: Wired) -> HindsightBank:
    return HindsightBank(services.memory, name)


TheBank = Annotated[HindsightBank, Depends(_bank)]
NoOptions = Annotated[Request, Query()]


@router.get("/banks")
def list_banks(query: Annotated[BanksQuery, Query()], user: AsStaffOrAgent, services: Wired) -> Json:
    found = [
        _profile(name, profile) | {"fact_count": size}
        for name, profile, size in all_banks(services.memory)
        if may_use(user, name) and query.q.casefold() in f"{name}\n{profile.name}".casefold()
    ]
    return {"banks": found[query.offset :][: query.limit], "total": len(found), **query.model_dump(exclude={"q"})}


@router.api_route("/banks/{bank}", methods=["PUT", "PATCH"])
def create_bank(named: TheBank, body: BankRequest) -> Json:
    return _profile(named.name, named.configure(body.changes()))


@router.get("/banks/{bank}/profile")
def get_profile(named: TheBank) -> Json:
    return _profile(named.name, named.profile())


@router.delete("/banks/{bank}")
def delete_bank(named: TheBank, query: NoOptions) -> Json:
    return {"success": True, "deleted_count": named.delete()}


@router.post("/banks/{bank}/memories")
def retain(named: TheBank, body: RetainRequest) -> Json:
    """`async` allows an answer before the items can be recalled. Kenner needs no such allowance, and says so."""
    named.retain(body.items, body.document_tags)
    return {"success": True, "bank_id": named.name, "items_count": len(body.items), "async": False}


@router.delete("/banks/{bank}/memories")
def clear_memories(named: TheBank, query: NoOptions) -> Json:
    return {"success": True, "deleted_count": named.delete(keep_profile=True)}


@router.post("/banks/{bank}/memories/recall")
def recall(named: TheBank, body: RecallRequest) -> Json:
    return {"results": [_fact(entry) for entry in named.recall(body, body.max_tokens)]}


@router.get("/banks/{bank}/memories/list")
def list_memories(named: TheBank, query: Annotated[ListQuery, Query()]) -> Json:
    entries, total = named.page(query)
    items = [_fact(entry) | {"fact_type": FACT_TYPE, "date": entry.said_at.isoformat()} for entry in entries]
    return {"items": items, "total": total, "limit": query.limit, "offset": query.offset}


@router.post("/banks/{bank}/reflect")
def reflect(named: TheBank, body: ReflectRequest, services: Wired) -> Json:
    found = reflecting.reflect(named, body, services.analyst)
    based_on = None if body.include.facts is None else {"memories": [_fact(entry) for entry in found.memories]}
    return {"text": found.text, "based_on": based_on, "structured_output": found.structured}


@router.delete("/banks/{bank}/documents/{document_id:path}")
def delete_document(named: TheBank, document_id: Id) -> Json:
    if not (deleted := named.delete_document(document_id)):
        raise NotFound("There is no such document.")
    return {"success": True, "message": "Deleted.", "document_id": document_id, "memory_units_deleted": deleted}


@router.api_route("/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def unsupported(path: str, request: HttpRequest, user: AsStaffOrAgent) -> None:
    raise NotFound(f"Kenner does not support Hindsight's `{request.method} /v1/default/{path[:200]}`.")


def _profile(bank_id: str, profile: Profile) -> Json:
    disposition = profile.model_dump(include=set(Disposition.model_fields))
    return {"bank_id": bank_id, "name": profile.name, "mission": profile.mission, "disposition": disposition}


def _fact(entry: Entry) -> Json:
    return {
        "id": str(entry.id),
        "text": entry.text,
        "type": FACT_TYPE,
        "context": entry.attrs.get("context"),
        "mentioned_at": entry.said_at.isoformat(),
        "document_id": entry.ref,
        "metadata": entry.attrs.get("metadata", {}),
        "tags": entry.attrs.get("tags", []),
    }
