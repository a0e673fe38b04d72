"""What built-in mode does with a message."""

from anyio import to_thread

from kenner.agent.blocks import joined
from kenner.agent.built_in.arguments import fill
from kenner.agent.built_in.intents import Intent
from kenner.agent.built_in.routing import Routing
from kenner.agent.context import Recalled, fact_source
from kenner.agent.phrases import phrase
from kenner.agent.replies import Action
from kenner.agent.tools.tool import Tool
from kenner.agent.turn import Turn
from kenner.agent.wording import ask_for_the_rest, quote_fix, report
from kenner.encoders.local import Encoders
from kenner.memory.facts.extraction import states_fact
from kenner.memory.facts.relevance import asks_about_self

_BARE_ANSWER_WORDS = 8


class BuiltInAnswers:
    def __init__(self, name: str, encoders: Encoders, routing: Routing) -> None:
        self._name, self._encoders, self._routing = name, encoders, routing

    async def answer(self, turn: Turn, recalled: Recalled, intent: Intent) -> str:
        chosen = await to_thread.run_sync(self._choose, turn, recalled, intent)
        if isinstance(chosen, str):
            return chosen
        outcome = await turn.call(turn.tools[chosen.tool], chosen.arguments)
        if outcome.status == "invalid":
            ask_for_the_rest(turn, outcome)
        return report(turn)

    def _choose(self, turn: Turn, recalled: Recalled, intent: Intent) -> str | Action:
        """The surest reading first. When none holds, a person takes over."""
        if intent != "other":
            return self._move(turn, intent)
        route = self._routing.best(turn.tools.values(), turn.text, recalled.vector, turn.language)
        if continued := _continued_form(turn, route.tool if route and route.sure else None):
            return continued
        if asks_about_self(self._encoders, recalled.meaning, turn.text):
            # A tool knows "which plan are we on?" better than memory does.
            return _action(turn, route.tool) if route and not route.tool.confirm else _known(turn, recalled)
        if route and route.sure:
            return _action(turn, route.tool)
        if quoted := quote_fix(turn, recalled):
            return quoted
        if states_fact(self._encoders, turn.text, recalled.meaning):
            return phrase(turn.language, "noted" if turn.customer.memory_enabled else "not_noted")
        return _action(turn, route.tool) if route else _hand_over(turn, "no_fix")

    def _move(self, turn: Turn, intent: Intent) -> str:
        if intent in ("person", "not_helped"):
            return _hand_over(turn, "handed_over")
        text = phrase(turn.language, intent, name=self._name)
        if intent == "abilities" and turn.tools:
            listed = "\n".join(f"- {tool.title}" for tool in turn.tools.values())
            return joined(text, phrase(turn.language, "abilities_tools"), listed)
        return text


def _action(turn: Turn, tool: Tool) -> Action:
    return Action(tool=tool.name, arguments=fill(tool.schema, turn.text, turn.local_time().date()))


def _continued_form(turn: Turn, asked_for: Tool | None) -> Action | None:
    """Where the last reply was a form, a short message such as "INV-1002" fills it."""
    cards = turn.earlier[-1].details.get("cards", ()) if turn.earlier else ()
    form = next((Action(**card["action"]) for card in cards if card["type"] == "form" and card["action"]), None)
    if form is None or form.tool not in turn.tools or len(turn.text.split()) > _BARE_ANSWER_WORDS:
        return None
    tool = turn.tools[form.tool]
    missing = {name: field for name, field in tool.schema.get("properties", {}).items() if name not in form.arguments}
    more = fill({**tool.schema, "properties": missing}, turn.text, turn.local_time().date())
    return Action(tool=tool.name, arguments=form.arguments | more) if more and asked_for in (None, tool) else None


def _known(turn: Turn, recalled: Recalled) -> str:
    if not recalled.facts:
        return phrase(turn.language, "nothing_known" if turn.customer.memory_enabled else "memory_off")
    turn.sources = [fact_source(fact) for fact in recalled.facts]
    return joined(phrase(turn.language, "known"), "\n".join(f"- {fact.text}" for fact in recalled.facts))


def _hand_over(turn: Turn, key: str) -> str:
    turn.handoff = True
    return phrase(turn.language, "still_waiting" if turn.ticket.status == "waiting" else key)
