"""The errors that carry no record, and warnings. Every other module may import this one."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from types import FrameType, MappingProxyType

from holdout._terms import in_python_terms


class HoldoutError(Exception):
    """The base of all errors of a call.

    code: gRPC's, such as "NOT_FOUND".
    reason, facts: what the server says that it is about, such as "WRONG_SETTING" and
        {"setting": "sigma"}. The message Problem in types.proto lists them.
    """

    code = ""
    reason = ""
    facts: Mapping[str, str] = MappingProxyType({})


class InvalidInput(HoldoutError, ValueError):
    """The request is wrong. Nothing was charged or changed."""


class NotAllowed(HoldoutError):
    """The token is unknown, or this is not for it."""


class Refused(HoldoutError):
    """A budget or limit is met. What was refused was not charged."""


class Throttled(HoldoutError):
    """The token has too many requests just now. Send it again later."""


class Unavailable(HoldoutError):
    """No reply came, or the server cannot answer just now.

    A repeat with `request_id`, if the call has one, is charged only once.
    """

    request_id: str | None = None


class HoldoutWarning(UserWarning):
    """The call worked, but may not mean what was intended."""


def warn(messages: Iterable[str]) -> None:
    """Issues each at the line that called this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(in_python_terms(message), HoldoutWarning, stacklevel=level)
