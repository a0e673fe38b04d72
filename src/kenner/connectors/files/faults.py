"""What is wrong with one row of a file. The rest of the file is still read."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from kenner.errors import describe


@dataclass(frozen=True)
class Fault:
    file: str
    line: int | None
    reason: str

    @classmethod
    def of(cls, file: Path | str, line: int | None, cause: Exception | str) -> "Fault":
        return cls(str(file), line, describe(cause.errors()) if isinstance(cause, ValidationError) else str(cause))

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}" if self.line else f"{self.file}: {self.reason}"
