import pytest

from kenner.connectors.files.html import to_markdown
from kenner.connectors.files.mail import own_words

SAID = "The kiln stops at 600 degrees."


@pytest.mark.parametrize(
    "rest",
    [
        "\n\n-- \nOda Brandt\nPottery Brandt",
        "\n\nKind regards,\nOda Brandt\n\nThis message is confidential and meant only for its addressee.",
        "\n\nBest regards, Oda",
        "\n\nThanks,\nOda Brandt\nHead of Glazing | +49 30 1234567",
        "\n\nMit freundlichen Grüßen\nOda Brandt",
        "\n\nSent from my iPhone",
        "\n\nVon meinem iPad gesendet",
        "\n\nOn Mon, 3 Mar 2025 at 09:12, Help <help@kilns.example> wrote:\n> Which model is it?",
        "\n\nOn Mon, 3 Mar 2025 at 09:12, The Kiln Company Help Desk <\nhelp@kilns.example> wrote:\n\n> Which model?",
        "\n\nAm 03.03.2025 um 09:12 schrieb Hilfe <help@kilns.example>:\nWelches Modell?",
        "\n\n-----Original Message-----\nWhich model is it?",
        "\n\n________________________________\nVon: Hilfe\nGesendet: Montag\nAn: Oda\n\nWelches Modell?",
        "\n\n##- Please type your reply above this line -##\nWhich model is it?",
        "\n\n> Which model is it?\n> Please tell us.",
    ],
)
def test_signatures_and_quoted_mail_go(rest):
    assert own_words(SAID + rest) == SAID
    assert own_words((SAID + rest).replace("\n", "\r\n")) == SAID


@pytest.mark.parametrize(
    "text",
    [
        "Thanks!\nIt works now.",
        "I tried that.\nThanks\nBut the display still shows E4 whenever the door is shut.",
        "Run this:\n\n> kilnctl reset",
        "The log:\n```\nstart\n--\nstop\n```",
        "Wrap it in a <div> and set a < b.",
        "From: the moment it starts, it hums.\nIt never gets warm.",
        "-----Original Message-----\nA forwarded complaint and nothing else.",
    ],
)
def test_what_only_looks_like_them_stays(text):
    assert own_words(text) == text


def test_answers_between_quotations_and_a_postscript_stay():
    inline = "On 3 March 2025, Help wrote:\n> Which model?\nThe K2.\n> Since when?\nMonday."
    assert own_words(inline) == "The K2.\nMonday."
    assert own_words(f"{SAID}\nRegards\nOda\nPS: It is a K2.") == f"{SAID}\nPS: It is a K2."


@pytest.mark.parametrize(
    "rest",
    [
        '<div class="gmail_quote">On Monday Help wrote:<blockquote>Which model?</blockquote></div>',
        '<blockquote type="cite">Which model?</blockquote>',
        '<div id="divRplyFwdMsg">From: Help</div><p>Which model?</p>',
        '<span class="js-signatureMarker"></span><br>Oda Brandt',
        '<div class="signature"><p>Oda Brandt</p></div><script>alert(1)</script><style>p {}</style>',
        "<p>Viele Grüße<br>Oda</p>",
    ],
)
def test_the_same_goes_from_html(rest):
    assert own_words(f"<div>The <b>kiln</b> stops at\n 600&nbsp;degrees.</div>{rest}") == SAID


def test_html_keeps_steps_code_and_links():
    html = """<p>Do this:</p><ol><li>Open <a href="https://k.example/s">Settings</a>.</li>
    <li><p>Set <code>a &lt; b</code>.</p>
    <ul><li>Twice</li></ul></li></ol><pre>x = 1\n  y</pre><table><tr><td>A</td><td>B</td></tr></table>
    <p><a href="javascript:x()">No link</a></p>"""
    assert to_markdown(html) == (
        "Do this:\n\n1. Open [Settings](https://k.example/s).\n2. Set `a < b`.\n   - Twice\n\n"
        "```\nx = 1\n  y\n```\n\nA | B\n\nNo link"
    )


def test_endless_nesting_is_refused():
    with pytest.raises(ValueError, match="nested"):
        to_markdown("<b>" * 100_000 + "</i>" * 100_000)
