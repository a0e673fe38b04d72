"""Links that lead into the console from outside."""

from kenner.settings import Settings


def console_link(settings: Settings, path: str) -> str | None:
    """None where Kenner has not been told its own address."""
    return f"{settings.public_url.rstrip('/')}/console{path}" if settings.public_url else None
