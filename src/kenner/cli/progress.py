"""What the slow commands show while they run, and when they end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from kenner.cli.display import plain
from kenner.connectors.files.faults import Fault

_FAULTS_SHOWN = 50


@contextmanager
def stages() -> Iterator[Callable[[str, int | None], Callable[[int], object]]]:
    """Yields a function that starts the next bar. They are drawn on standard error, if that is a terminal."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:

        def begin(name: str, total: int | None) -> Callable[[int], object]:
            for task in progress.tasks:
                progress.update(task.id, total=task.completed)
            return partial(progress.advance, progress.add_task(name, total=total))

        yield begin


def say(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(plain(text, style))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def show_faults(faults: Sequence[Fault], total: int) -> None:
    if total:
        say(f"{counted(total, 'row')} could not be used. Mend and import again: what went in stays as it is.", "red")
    for fault in faults[:_FAULTS_SHOWN]:
        say(f"  {fault}")
    if total > _FAULTS_SHOWN:
        say(f"  … and {total - _FAULTS_SHOWN:,} more. --json names {len(faults):,}.")
