"""The ways in which a page holds the widget."""

import pytest
from playwright.sync_api import expect

from kenner import User
from tests.web.accessibility import violations
from tests.web.widget.hosts import LAUNCHER

LATE = '<kenner-chat inline></kenner-chat><script type="module" src="{kenner}/widget.js"></script>'


def test_one_script_tag_adds_a_launcher_that_works_by_keyboard_and_counts_unread_replies(visit):
    visit.host.body = LAUNCHER
    page = visit.open().page
    expect(visit.button("Open the support chat")).to_be_visible()
    assert violations(page) == []
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(visit.log).to_contain_text("I'm an AI agent")
    page.keyboard.type("I want to talk")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("to a person")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Waiting for a person")).to_be_visible()
    assert visit.stored() == ["I want to talk\nto a person"]
    page.keyboard.press("Escape")
    expect(visit.button("Open the support chat")).to_be_focused()

    visit.staff.post(f"/api/tickets/{visit.tickets()[0]['id']}/messages", {"text": "Sam here."})
    unread = visit.button("Open the support chat, with new replies")
    expect(unread).to_have_text("1")
    page.reload()
    unread.click()
    expect(visit.log).to_contain_text("Sam here.")
    with page.expect_response("**/me/conversations?limit=20"):
        page.reload()
    visit.button("Open the support chat").click()
    expect(visit.log).to_contain_text("Sam here.")


def test_an_expired_token_is_replaced_unnoticed(visit):
    visit.host.tokens = [visit.host.app.token(visit.host.user, seconds=-3600)]
    expect(visit.open().say("Which plan am I on?")).to_contain_text("Team")
    assert visit.host.tokens == []


def test_a_fresh_token_keeps_the_chat_and_another_users_clears_it(visit):
    visit.host.body, app = LATE, visit.host.app
    # Set before the element is defined, as by a page whose own script comes first.
    visit.page.add_init_script(
        "new MutationObserver((_, observer) => { const chat = document.querySelector('kenner-chat');"
        f"if (chat) {{ chat.token = '{visit.api.token}'; observer.disconnect(); }} }})"
        ".observe(document, {childList: true, subtree: true})"
    )
    visit.open().say("Which plan am I on?")
    visit.field.fill("half a sentence")
    chat = visit.page.locator("kenner-chat")
    chat.evaluate("(chat, token) => { chat.token = token }", app.token(visit.host.user, seconds=99))
    expect(visit.field).to_have_value("half a sentence")
    chat.evaluate("(chat, token) => { chat.token = async () => token }", app.token(User("someone-else")))
    expect(visit.field).to_have_value("")
    expect(visit.say("Hello")).to_contain_text("Hello")
    assert visit.stored() == ["Which plan am I on?"]
    chat.evaluate("(chat) => { chat.token = null }")
    expect(visit.replies).to_have_count(0)
    visit.type("Still there?")
    expect(visit.page.get_by_role("alert")).to_have_text("Your session has ended. Please sign in again.")


def test_a_page_on_an_origin_that_is_not_allowed_gets_nothing(visit):
    visit.page.goto(visit.host.url.replace("127.0.0.1", "localhost"))
    visit.type("Which plan am I on?")
    expect(visit.page.get_by_role("alert")).to_have_text("No connection.")
    assert visit.stored() == []


@pytest.mark.parametrize(("scheme", "background"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(23, 24, 29)")])
def test_a_german_phone(visit, scheme, background):
    visit.host.body, visit.host.language, page = LAUNCHER, "de-AT", visit.page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 320, "height": 600})
    visit.open().button("Support-Chat öffnen").click()
    panel = page.get_by_role("region", name="Fernpost")
    expect(panel).to_have_css("background-color", background)
    assert violations(page) == []
    assert panel.bounding_box() == {"x": 0, "y": 0, "width": 320, "height": 600}

    visit.say("Zeig mir meine Rechnungen")
    visit.staff_says(f"[Hilfe](https://example.com) {'sehr' * 40}\n```\n{'lang ' * 40}\n```")
    assert page.locator(".scroller").evaluate("(one) => one.scrollWidth <= one.clientWidth")
    assert violations(page) == []
    for screen, shown in (("Unterhaltungen", "Offen"), ("Was Kenner über Sie weiß", "Ihre Daten")):
        visit.button(screen).click()
        expect(panel).to_contain_text(shown)
        assert violations(page) == []


def test_a_french_page(visit):
    visit.host.body, visit.host.language = LAUNCHER, "fr-CA"
    visit.open().button("Ouvrir le chat d’assistance").click()
    expect(visit.say("Bonjour")).to_contain_text("Comment puis-je vous aider")
    expect(visit.button("Parler à une personne")).to_be_visible()
    assert violations(visit.page) == []


def test_a_page_sets_the_theme(visit):
    chat = visit.open().page.locator("kenner-chat")
    chat.evaluate(
        "(chat) => { chat.style.setProperty('--kenner-accent', 'green'); chat.setAttribute('theme', 'dark') }"
    )
    visit.say("Hello")
    expect(chat.locator(".customer .bubble")).to_have_css("background-color", "rgb(0, 128, 0)")
    expect(chat.locator(".panel")).to_have_css("background-color", "rgb(23, 24, 29)")
