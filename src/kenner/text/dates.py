"""Dates that come from outside."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 3000:
        raise ValueError("the year must be between 1970 and 2999")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Timestamp = Annotated[datetime, AfterValidator(_in_utc)]
"""One without a zone is taken to be in UTC."""
