"""Whether a note that is limited to some paths holds for a file."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase


def covers(globs: Sequence[str], path: str) -> bool:
    """A glob is a file, a folder, or a pattern with `*`, `**` and `{a,b}`. The path may have more folders before it."""
    path = "/" + path.replace("\\", "/").removeprefix("./").strip("/")
    patterns = (one.replace("**/", "*").strip("/") for glob in globs for one in _expanded(glob))
    return not globs or any(fnmatchcase(path, f"*/{one}{below}") for one in patterns for below in ("", "/*"))


def _expanded(glob: str) -> Iterator[str]:
    start, _, rest = glob.partition("{")
    choices, _, end = rest.partition("}")
    return (f"{start}{choice}{end}" for choice in choices.split(","))
