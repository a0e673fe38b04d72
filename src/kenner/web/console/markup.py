"""The templates, and the only two ways in which users' text becomes HTML."""

import json
import re
import zlib
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

_TINTS = 6


class _Replies(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


_replies = _Replies("commonmark", {"html": False, "breaks": True}).disable(["image", "heading", "lheading"])
_replies.enable("table")


def markdown(text: str) -> Markup:
    """No HTML, no images, and links to the web only."""
    html = _replies.render(text).replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href=')
    return Markup(html)


def marked(text: str, words: Sequence[str]) -> Markup:
    """`text` with each of `words` highlighted."""
    if not (choices := "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))):
        return Markup.escape(text)
    parts = re.split(rf"(?<![^\W_])({choices})(?![^\W_])", text, flags=re.IGNORECASE)
    return Markup().join(Markup("<mark>{}</mark>").format(part) if n % 2 else part for n, part in enumerate(parts))


def initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"[^\W_]+", name.partition("@")[0])[:2]).upper() or "?"


def tint(name: str) -> int:
    return zlib.crc32(name.encode()) % _TINTS


def plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {one.__name__: one for one in (markdown, marked, initials, tint, plain)}
