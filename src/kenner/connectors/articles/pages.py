"""Finds the article in a web page."""

import re
from dataclasses import dataclass
from html import unescape

from kenner.connectors.files.html import Attributes, Verdict, to_markdown

_FURNITURE = frozenset({"nav", "footer", "aside", "button", "select", "dialog"})
_ROLES = frozenset({"navigation", "banner", "contentinfo", "search"})
_CLASSES = frozenset({"headerlink", "hash-link", "breadcrumbs", "toc", "sidebar"})
_TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{1,500})<", re.IGNORECASE)
_FIRST_HEADING = re.compile("^# ", re.MULTILINE)


@dataclass(frozen=True)
class Page:
    title: str | None
    markdown: str
    canonical: str | None


def read_page(html: str) -> Page:
    canonical = []

    def judge(tag: str, attributes: Attributes) -> Verdict:
        if tag == "link" and attributes.get("rel") == "canonical":
            canonical.append(attributes.get("href"))
        marked = attributes.get("role") in _ROLES or not _CLASSES.isdisjoint(attributes.get("class", "").split())
        return "drop" if tag in _FURNITURE or (marked and tag != "body") else "only" if tag == "main" else "keep"

    markdown = to_markdown(html, judge)
    # What stands above the page's heading is its banner, and its <title> also names the site.
    if heading := _FIRST_HEADING.search(markdown):
        return Page(None, markdown[heading.start() :], next(iter(canonical), None))
    title = _TITLE.search(html)
    return Page(unescape(title[1]).split(" | ")[0] if title else None, markdown, next(iter(canonical), None))
