"""Which of the sentences that staff wrote are the fix."""

import re
from collections.abc import Sequence

from kenner.solutions.entries import NO_ADVICE, Nothing
from kenner.solutions.exchanges import Exchange, Sentence
from kenner.solutions.literals import literals, names
from kenner.text.terms import terms

_ON_TOPIC, _PLAINLY = 0.3, 0.7
_LEANS_ON_ANOTHER = re.compile(r"(?:\w+ )?(?:and|but|that|und|aber)\b", re.I)


def fix(exchanges: Sequence[Exchange], problem: Sequence[Sentence]) -> list[Sentence] | Nothing:
    """The steps that were not reported as failed or, where staff gave no steps, their general answer."""
    found = _gathered(exchanges, problem)
    return found if isinstance(found, Nothing) or _stands_alone(found) else NO_ADVICE


def _stands_alone(chosen: Sequence[Sentence]) -> bool:
    """A lone remark from the middle of a chat needs a clear role, and no earlier sentence to make sense."""
    if len(chosen) != 1 or names(chosen[0].text):
        return bool(chosen)
    return chosen[0].does("step", "fact") >= _PLAINLY and not _LEANS_ON_ANOTHER.match(chosen[0].text)


def _gathered(exchanges: Sequence[Exchange], problem: Sequence[Sentence]) -> list[Sentence] | Nothing:
    errand = sum(one.does("errand") - one.does("problem", "inquiry") for one in problem) > 0
    instructing = [n for n, exchange in enumerate(exchanges) if any(_instructs(one, errand) for one in exchange.staff)]
    if not instructing:
        if errand:
            return Nothing("it concerns only this customer's account")
        return _answer(exchanges, problem)
    instructing += [n for n in range(instructing[-1] + 1, len(exchanges)) if _diagnoses_anew(*exchanges[n - 1 : n + 1])]
    # Advice that the customer never answered may be an afterthought, and then replaces nothing.
    last = max((n for n in instructing if exchanges[n].customer), default=0)
    failed = [n for n in instructing if _failed(exchanges[n:], superseded=n < last)]
    if failed == instructing:
        return _answer(exchanges[failed[-1] + 1 :], problem) or Nothing("the advice did not help")
    start = min(set(instructing) - set(failed))
    return [
        one
        for n, exchange in enumerate(exchanges)
        for one in exchange.staff
        if n >= start and n not in failed and (_belongs(one) if n in instructing else _adds_detail(one))
    ]


def _instructs(one: Sentence, errand: bool) -> bool:
    if errand or one.asks:
        return one.does("step") >= _PLAINLY and len(terms(one.text)) >= 2
    if names(one.text):
        return one.does("step") >= 0.25 and one.does("step", "fact") >= 0.4
    return one.does("step") >= 0.4 and one.does("step", "fact") >= 0.65 and len(terms(one.text)) >= 2


def _diagnoses_anew(before: Exchange, exchange: Exchange) -> bool:
    """A second try that is put as a statement: "It needs a 5 V supply"."""
    unasked = not any(one.asks or one.does("following") >= 0.5 for one in before.customer)
    return unasked and bool(exchange.customer) and any(map(_adds_detail, exchange.staff))


def _belongs(one: Sentence) -> bool:
    """Next to a step, a sentence has the benefit of the doubt, the more so if it names a setting."""
    if one.asks:
        return one.does("step") >= _PLAINLY
    return one.does("step", "fact") >= (0.15 if names(one.text) else 0.4)


def _adds_detail(one: Sentence) -> bool:
    """Answers to the customer's further questions make no sense alone, unless they carry a value."""
    return not one.asks and one.does("step", "fact") >= 0.6 and bool(literals(one.text))


def _failed(onwards: Sequence[Exchange], superseded: bool) -> bool:
    reply = onwards[0].customer
    against = max((one.does("failed", "problem") for one in reply if not one.asks), default=0.0)
    if superseded:
        # That staff went on to other advice already speaks against this one.
        return against > max(0.2, max(one.does("following", "worked") for one in reply) - 0.25)
    # Staff resolved the ticket, so their last advice stands unless the customer plainly says otherwise.
    went_on = any(max(one.does("case"), one.does("step")) >= 0.6 for later in onwards[1:] for one in later.staff)
    if went_on:
        failure = max((one.does("failed") for one in reply if not one.asks), default=0.0)
        return failure >= 0.5 and not any(one.does("worked") > failure for one in reply)
    return bool(reply) and reply[-1].does("failed") >= 0.8 and not any(later.customer for later in onwards[1:])


def _answer(exchanges: Sequence[Exchange], problem: Sequence[Sentence]) -> list[Sentence]:
    """The general statements of each exchange in which one of them is clearly about the problem."""
    answering = [exchange for exchange in exchanges if any(_answers(one, problem) for one in exchange.staff)]
    answer = [one for exchange in answering for one in exchange.staff if _belongs(one)]
    # Where staff mostly acted on the account, a general remark was not what settled the ticket.
    acts = sum(one.does("case") >= _PLAINLY for exchange in exchanges for one in exchange.staff)
    return answer if len(answer) > acts else []


def _answers(one: Sentence, problem: Sequence[Sentence]) -> bool:
    on_topic = not problem or max(one.meaning @ other.meaning for other in problem) >= _ON_TOPIC
    general = one.does("step", "fact") >= (0.5 if names(one.text) else 0.7)
    return general and not one.asks and len(terms(one.text)) >= 3 and bool(on_topic or literals(one.text))
