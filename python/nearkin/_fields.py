"""The standard library's values that JSON lacks, as the rows of a database hold them."""

from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from uuid import UUID


def plain(value: object) -> object:
    """Any other value is returned as it is."""
    if isinstance(value, Decimal):
        if not value.is_finite():
            return None
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, UUID | PurePath):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.value if isinstance(value, Enum) else value
