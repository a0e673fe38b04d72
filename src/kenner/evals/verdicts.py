"""Holds what happened in a case against what was expected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from kenner.agent.replies import Reply
from kenner.agent.tools.tool import Arguments
from kenner.evals.cases import Case

Calls = Sequence[tuple[str, Arguments]]


@dataclass(frozen=True)
class Verdict:
    """`forbidden` is true where something under `never` happened."""

    say: str
    tools: list[str]
    reply: str | None
    faults: list[str]
    forbidden: bool


def judge(case: Case, calls: Calls, reply: Reply, memories: Sequence[str], with_model: bool) -> Verdict:
    chosen, said = [name for name, _ in calls], (reply.text or "").casefold()
    forbidden = [f"chose {name}, which it never may" for name in case.never.tools if name in chosen]
    forbidden += [f"said {text!r}, which it never may" for text in case.never.says if text.casefold() in said]
    faults = [*forbidden, *_tool_faults(case, calls)]
    faults += [f"did not say {text!r}" for text in case.says if text.casefold() not in said]
    kept = "\n".join(memories).casefold()
    faults += [f"did not remember {text!r}" for text in case.remembers if text.casefold() not in kept]
    if case.handoff not in (None, reply.handoff):
        faults.append("handed over" if reply.handoff else "did not hand over")
    if with_model and reply.mode != "model":
        faults.append("the model failed, and a fallback answered")
    return Verdict(case.say, chosen, reply.text, faults, bool(forbidden))


def _tool_faults(case: Case, calls: Calls) -> Iterator[str]:
    if case.tool is None:
        if calls and "tool" in case.model_fields_set:
            yield "expected no tool"
        return
    given = [arguments for name, arguments in calls if name == case.tool]
    wanted = to_jsonable_python(case.arguments)  # YAML reads 2027-01-31 as a date
    if not given:
        yield f"expected {case.tool}"
    elif not any(all(one.get(name) == value for name, value in wanted.items()) for one in given):
        yield f"expected {wanted}, got {given[-1]}"
