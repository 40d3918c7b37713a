"""TypedDict, which Python 3.6 lacks. mypy checks the keys, and at run time the values are plain dictionaries."""

from typing import TYPE_CHECKING

__all__ = ["TypedDict"]

if TYPE_CHECKING:
    from typing import TypedDict
else:

    class _Shape(type):
        def __call__(cls, *values, **named):
            return dict(*values, **named)

    class TypedDict(metaclass=_Shape):
        def __init_subclass__(cls, total=True):
            super().__init_subclass__()
