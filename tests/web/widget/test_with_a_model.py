import threading
from functools import partial

from anyio import to_thread
from playwright.sync_api import expect
from pydantic_ai.models.function import FunctionModel

from kenner.testing import ScriptedModel
from tests.web.widget.hosts import hosting
from tests.web.widget.visits import visiting


def test_a_reply_shows_by_the_sentence_while_it_is_written(browser, make_app):
    read = threading.Event()

    async def write(messages, info):
        for piece in ("Raise ", "the **limit**. ", "It is ", "on your "):
            yield piece
        await to_thread.run_sync(read.wait, 60)
        yield "route."

    with (
        hosting(partial(make_app, model=FunctionModel(stream_function=write))) as host,
        visiting(browser, host) as visit,
    ):
        visit.open().type("Large webhooks fail.")
        expect(visit.log.locator("strong")).to_have_text("limit")
        expect(visit.log).not_to_contain_text("It is")
        read.set()
        expect(visit.replies).to_contain_text(["Raise the limit. It is on your route."])
        expect(visit.log.locator("strong")).to_have_count(1)


def test_a_person_is_reached_whatever_the_model_says_and_a_limit_is_explained(browser, make_app):
    build = partial(make_app, model=ScriptedModel("No need, I can help."), requests_per_hour=1)
    with hosting(build) as host, visiting(browser, host) as visit:
        visit.open().button("Talk to a person").click()
        expect(visit.page.get_by_text("Waiting for a person")).to_be_visible()
        assert [one["status"] for one in visit.tickets()] == ["waiting"]
        assert visit.stored() == ["Talk to a person"]
        visit.type("Hello?")
        expect(visit.page.get_by_role("alert")).to_contain_text("You have reached a limit. Try again in")


def test_in_draft_mode_the_customer_sees_only_the_wait(browser, make_app):
    build = partial(make_app, model=ScriptedModel("A draft."), replies="draft")
    with hosting(build) as host, visiting(browser, host) as visit:
        visit.open().type("Large webhooks fail.")
        expect(visit.page.get_by_text("Waiting for a person")).to_be_visible()
        expect(visit.page.locator(".message")).to_have_text(["You: Large webhooks fail."])
