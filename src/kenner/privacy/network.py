"""Emails, URLs, hosts and IP addresses, and the code and versions that look like them."""

import ipaddress
import re
from collections.abc import Iterator

from kenner.privacy import lexicon
from kenner.privacy.lists import fold, word_list
from kenner.privacy.spans import Span, matches

_EMAIL = re.compile(
    r"(?<![\w.%+-])[\w.%+'-]{1,64}+(?:(?:@|%40)(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}(?!\w)"
    r"|[ ]?[(\[]at[)\]][ ]?[\w-]{1,63}+(?:(?:\.|[ ]?[(\[](?:dot|punkt)[)\]][ ]?)[\w-]{2,63}+){1,4}"
    r"| at [\w-]{1,63}+(?: (?:dot|punkt) [a-z]{2,24}\b){1,3})"
)
_URL = re.compile(r"(?<![\w+.-])(?:[A-Za-z][\w+]{1,20}+://|www\.)[^\s<>\"'`„“”]{0,2000}[^\s<>\"'`„“”.,;:!?)\]}*]")
_DOTTED = re.compile(
    r"(?<![\w.-])(?P<host>(?:[\w-]{1,63}+\.){1,10}[^\W\d_]{2,24})(?![\w(-]|\.\w)(?P<path>/[\w/%?=&#~+-]*+)?"
)
_IPV4 = re.compile(r"(?<![\w.])(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?!\w|\.\d)")
_IPV6 = re.compile(r"(?<![\w:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}(?![\w:])", re.I)
_MAC = re.compile(r"(?<![\w:-])(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}(?![\w:-])", re.I)
_CALLED_VERSION = re.compile(
    r"(?:version|release|build|sdk|firmware|driver|treiber|assembly|update|upgrade|==|\bv\.?)"
    r"[\s:=\"']{0,3}(?:(?:to|auf|is|ist) )?\Z",
    re.I,
)
_CALLED_ADDRESS = re.compile(r"(?:\bip\b|address|adresse|host|server|gateway|://|@)[^\n.]{0,16}\Z", re.I)
_INTERNAL = frozenset(("internal", "intern", "intranet", "lan", "corp", "local", "localdomain"))


def find_network(text: str) -> Iterator[Span]:
    yield from find_urls(text)
    yield from matches(_EMAIL, text, "email")
    yield from matches(_MAC, text, "id")
    yield from (Span(*found.span(), "ip") for found in _IPV4.finditer(text) if _is_ipv4(text, found))
    yield from (Span(*found.span(), "ip") for found in _IPV6.finditer(text) if _is_ipv6(found[0]))
    for found in _DOTTED.finditer(text):
        if _is_host(found["host"]) and not is_public_url(found[0]):
            yield Span(*found.span(), "url" if found["path"] else "host")


def find_urls(text: str) -> Iterator[Span]:
    return (Span(*url.span(), "url") for url in _URL.finditer(text) if not is_public_url(url[0]))


def page_of(url: str) -> str:
    """The same for every place on one page."""
    return url.partition("#")[0].rstrip("/").casefold()


def is_public_url(url: str) -> bool:
    """Made of public terms alone, like a page of a well-known product's manual."""
    host, path = split_url(url)
    words = lexicon.WORD.findall(fold(path))
    plain_path = all(lexicon.is_generic(word) or re.fullmatch(r"v?\d{1,2}|en|de", word) for word in words)
    return plain_path and "@" not in url and _is_public_host(host)


def split_url(url: str) -> tuple[str, str]:
    """The folded host, without its port, and what follows it."""
    authority, _, path = url.split("://", 1)[-1].partition("/")
    return fold(authority.rpartition("@")[2].partition(":")[0]), path


def is_internal(host: str) -> bool:
    return host.rpartition(".")[2] in _INTERNAL


def _is_public_host(host: str) -> bool:
    if not host or host in word_list("hosts"):
        return True
    *subdomains, owner, ending = ["", *host.split(".")]
    known = ending not in _INTERNAL and (owner in word_list("technical") or f"{owner}.{ending}" in word_list("hosts"))
    return known and all(lexicon.is_generic(part) for label in subdomains for part in lexicon.humps(label))


def _is_host(dotted: str) -> bool:
    """`shop.acme.de` is one; `os.system`, `user.email`, `.env.local` and `main.py` are not."""
    *labels, ending = dotted.split(".")
    if fold(ending) not in word_list("domain_endings") or (ending.istitle() and len(labels) == 1):
        return False
    if ending in ("com", "org", "de") or (ending in _INTERNAL and ending != "local" and len(labels) > 1):
        return True
    return not all(lexicon.is_generic(part) for label in labels for part in lexicon.humps(label))


def _is_ipv4(text: str, found: re.Match[str]) -> bool:
    octets, before = [int(part) for part in found[0].split(".")], text[max(found.start() - 30, 0) : found.start()]
    if max(octets) > 255 or octets[0] in (0, 127, 255) or found[0] in word_list("hosts"):
        return False
    if _CALLED_VERSION.search(before) and max(octets[:2]) < 100:
        return False
    looks_like_version = octets[0] != 10 and max(octets[:3]) <= 20
    return not looks_like_version or bool(_CALLED_ADDRESS.search(before))


def _is_ipv6(candidate: str) -> bool:
    try:
        ipaddress.IPv6Address(candidate)
    except ValueError:
        return False
    return len(candidate) > 7 and any(map(str.isdigit, candidate))
