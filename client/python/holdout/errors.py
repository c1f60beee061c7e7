"""What can go wrong. A message is the server's, so it names flags: --range is `range=` here."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holdout.answers import Answer, Budget
    from holdout.standings import Allowance


class HoldoutError(Exception):
    """The base of all errors of a call. `code` is gRPC's, such as "NOT_FOUND"."""

    code = ""


class InvalidInput(HoldoutError, ValueError):
    """The request is wrong. Nothing was charged or changed."""


class NotAllowed(HoldoutError):
    """The token is unknown, or this is not for it."""


class Refused(HoldoutError):
    """A budget or limit is met. What was refused was not charged."""


class BudgetExhausted(Refused):
    """The query does not fit the session's `budget`.

    If the last correction came in the middle of it, `answers` has those up to there.
    """

    budget: Budget
    answers: tuple[Answer, ...] = ()


class AllowanceExhausted(Refused):
    """The team has no submission left, in all or for today."""

    allowance: Allowance


class Throttled(HoldoutError):
    """The token has too many requests just now. Send it again later."""


class Unavailable(HoldoutError):
    """No reply came. A repeat with `request_id`, if the call has one, is charged only once."""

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
        warnings.warn(message, HoldoutWarning, stacklevel=level)
