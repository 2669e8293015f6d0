"""Where the engine's messages go."""

import re
import sys
import warnings
from types import FrameType


class InputWarning(UserWarning):
    """Some input could not be used, and the rest was: the command's exit code 1."""


def with_lists(message: str) -> str:
    """A shell repeats an option where Python gives a list."""

    def as_list(repeats: re.Match[str]) -> str:
        return f"`{repeats[1]}=[{', '.join(re.findall('=([^`]*)`', repeats[0]))}]`"

    return re.sub(r"`(\w+)=[^`]*`(?: `\1=[^`]*`)+", as_list, message)


def warn(message: str) -> None:
    # The warning points at the first caller outside this package.
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def note(message: str) -> None:
    import logging

    logging.getLogger("nearkin").info("%s", message)
