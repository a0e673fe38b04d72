"""A message's body, in HTML or not, as the text that its author wrote."""

import re

from kenner.connectors.files.html import Attributes, Verdict, to_markdown
from kenner.text import mail
from kenner.text.packaged import packaged

_MARKS = packaged(__package__, "mail")
# A tag that is merely mentioned, as developers do, does not make a message HTML.
_HTML = re.compile(r"\A\s*<(?:!doctype|html|body|div|p|span|table|ul|ol|h\d)\b|<br ?/?>|</(?:p|li|a)>", re.IGNORECASE)


def looks_like_html(text: str) -> bool:
    return _HTML.search(text) is not None


def own_words(body: str, html: bool | None = None) -> str:
    if looks_like_html(body) if html is None else html:
        body = to_markdown(body, _judge) or to_markdown(body)
    return mail.own_words(body)


def _judge(tag: str, attributes: Attributes) -> Verdict:
    names = set(f"{attributes.get('class', '')} {attributes.get('id', '')}".lower().split())
    if not names.isdisjoint(_MARKS["rest_dropped"]):
        return "drop the rest"
    cited = tag == "blockquote" and attributes.get("type") == "cite"
    return "drop" if cited or "data-signature" in attributes or not names.isdisjoint(_MARKS["dropped"]) else "keep"
