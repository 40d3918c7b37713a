"""A call of a board's function, as the controller words it and as the module _call carries it out."""

import importlib
import inspect
from typing import Any, Callable, Dict, Mapping, Sequence

from .._base.changes import Changes
from .wire import from_data, to_data

_ROOT = __name__.rsplit(".", 2)[0]


def worded(function: Callable[..., Any], values: Sequence[Any], named: Mapping[str, Any]) -> Dict[str, Any]:
    """The options of _call. A parameter of the type Changes is left for the board to fill."""
    names = [name for name, each in inspect.signature(function).parameters.items() if each.annotation is not Changes]
    return {
        "function": f"{function.__module__[len(_ROOT) + 1 :]}.{function.__name__}",
        "arguments": to_data({**dict(zip(names, values)), **named}),
    }


def carried_out(function: str, arguments: Mapping[str, Any], changes: Changes) -> Any:
    """Only that function's own file is loaded, since a board compiles each file anew for every call."""
    module, _, name = function.rpartition(".")
    called = getattr(importlib.import_module(f"{_ROOT}.{module}"), name)
    kinds = called.__annotations__
    given = {key: from_data(kinds[key], value) for key, value in arguments.items()}
    return to_data(called(**given, **{key: changes for key, kind in kinds.items() if kind is Changes}))
