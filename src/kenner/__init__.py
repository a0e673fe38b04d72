"""A self-hosted support agent that remembers. The names here, and `kenner.testing`, are the public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kenner.agent.replies import Action, Button, Card, Reply
    from kenner.app import Kenner
    from kenner.errors import KennerError, ToolError
    from kenner.user import User

__all__ = ["Action", "Button", "Card", "Kenner", "KennerError", "Reply", "ToolError", "User"]

# Imported on demand, or every command would load the web framework and the encoders' runtime.
_HOMES = {"Kenner": "app", "KennerError": "errors", "ToolError": "errors", "User": "user"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'kenner' has no attribute {name!r}")
    return getattr(import_module(f"kenner.{_HOMES.get(name, 'agent.replies')}"), name)
