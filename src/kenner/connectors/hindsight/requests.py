"""What Hindsight's clients send. Whatever Kenner cannot honour is refused by its name."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from kenner.text.dates import Timestamp
from kenner.text.storable import JsonObject, Key, Line, Prose, json_object, storable

TagsMatch = Literal["any", "all", "any_strict", "all_strict", "exact"]
Budget = Literal["low", "mid", "high"]
Trait = Annotated[int, Field(ge=1, le=5)]
Tags = Annotated[list[Key], Field(max_length=100)]
Note = Annotated[str, StringConstraints(max_length=10_000), BeforeValidator(storable)]

FACT_TYPE = "world"
"""Kenner does not tell Hindsight's experiences and observations from its facts about the world."""

_RETAINED_CHARS = 500_000


def _has_world(types: list[str]) -> list[str]:
    if types and FACT_TYPE not in types:
        raise ValueError(f"Kenner does not support these types: all of its memories are of type `{FACT_TYPE}`")
    return types


def _text_of(content: Any) -> Any:
    if not isinstance(content, list):
        return storable(content)
    if not all(isinstance(block, dict) and isinstance(block.get("text"), str) for block in content):
        raise ValueError("Kenner does not support images or files in `content`")
    return storable("\n\n".join(block["text"] for block in content))


Types = Annotated[list[str], AfterValidator(_has_world)]


class Request(BaseModel):
    """Clients send null, false or an empty list for every option that their caller left alone."""

    idle: ClassVar[Mapping[str, tuple[object, ...]]] = {}
    """Further values with which an option asks for nothing that Kenner would not do anyway."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_the_rest(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = {field.alias or name for name, field in cls.model_fields.items()}
        given = {name: value for name, value in given.items() if value is not None}
        asked = [name for name in given.keys() - known if given[name] not in cls.idle.get(name, (False, []))]
        if asked:
            raise ValueError(f"Kenner does not support {', '.join(f'`{name[:60]}`' for name in sorted(asked)[:10])}")
        return given


class Disposition(Request):
    skepticism: Trait = 3
    literalism: Trait = 3
    empathy: Trait = 3


class BankRequest(Request):
    idle = {
        "retain_extraction_mode": ("verbatim", "chunks"),
        "enable_text_search": (True,),
        "enable_reranking": (),
    }

    name: Line | None = None
    mission: Note | None = None
    reflect_mission: Note | None = None
    background: Note | None = None
    disposition: Disposition | None = None
    disposition_skepticism: Trait | None = None
    disposition_literalism: Trait | None = None
    disposition_empathy: Trait | None = None

    def changes(self) -> dict[str, Any]:
        traits = self.disposition.model_dump(exclude_unset=True) if self.disposition else {}
        traits |= {name: value for name in Disposition.model_fields if (value := getattr(self, f"disposition_{name}"))}
        missions = [text for text in (self.reflect_mission, self.mission, self.background) if text is not None]
        return traits | ({"name": self.name} if self.name else {}) | ({"mission": missions[0]} if missions else {})


class Item(Request):
    idle = {"resolve_entities": (True, False)}

    content: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_text_of)]
    timestamp: Timestamp | Literal["unset", ""] = "unset"
    context: Note | None = None
    metadata: Annotated[dict[str, str], BeforeValidator(json_object)] = {}
    document_id: Key | None = None
    tags: Tags = []
    update_mode: Literal["replace", "append"] = "replace"


class RetainRequest(Request):
    items: list[Item] = Field(min_length=1, max_length=1000)
    document_tags: Tags = []
    in_background: bool = Field(default=False, alias="async")

    @model_validator(mode="after")
    def _within_the_limit(self) -> Self:
        if sum(len(item.content) for item in self.items) > _RETAINED_CHARS:
            raise ValueError(f"one request may retain {_RETAINED_CHARS:,} characters")
        return self


class Search(Request):
    query: Prose
    budget: Budget = "mid"
    max_tokens: int = Field(default=4096, ge=0)
    tags: Tags = []
    tags_match: TagsMatch = "any"


class RecallRequest(Search):
    types: Types = []
    include: Request = Request()


class ReflectInclusions(Request):
    facts: dict[str, Any] | None = None


class ReflectRequest(Search):
    # Kenner has neither mental models nor directives, so there is none to leave out or apply.
    idle = {"exclude_mental_models": (True, False), "apply_all_directives": (True, False)}

    context: Note | None = None
    fact_types: Types = []
    response_schema: JsonObject | None = None
    include: ReflectInclusions = ReflectInclusions()


class BanksQuery(Request):
    q: Line = ""
    limit: int = Field(default=100, ge=0, le=1000)
    offset: int = Field(default=0, ge=0, le=2**31)


class ListQuery(BanksQuery):
    idle = {"state": ("valid",)}

    type: Types = []
    document_id: Key | None = None
    tags: Tags = []
    tags_match: TagsMatch = "any"
