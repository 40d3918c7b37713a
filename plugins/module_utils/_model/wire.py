"""Carries typed values between the controller and a board, as the JSON that a module takes and gives.

It has no version, because Ansible ships the code with the data. A signature or a field may use NamedTuples, List,
Dict, Optional and JSON's own types, and none of them in quotes.
"""

from typing import Any, Union


def to_data(value: Any) -> Any:
    if hasattr(value, "_fields"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: to_data(item) for key, item in value.items()}
    return list(map(to_data, value)) if isinstance(value, (list, tuple)) else value


def from_data(kind: Any, data: Any) -> Any:
    inner = [each for each in getattr(kind, "__args__", None) or () if each is not type(None)]
    if data is None:
        return None
    if getattr(kind, "__origin__", None) is Union:
        return from_data(inner[0], data) if len(inner) == 1 else data
    if hasattr(kind, "_fields"):
        if set(data) != set(kind._fields):
            raise TypeError(f"{kind.__name__} does not fit at {', '.join(sorted(set(data) ^ set(kind._fields)))}")
        return kind(**{name: from_data(kind.__annotations__[name], item) for name, item in data.items()})
    if inner and isinstance(data, dict):
        return {key: from_data(inner[-1], item) for key, item in data.items()}
    return [from_data(inner[0], item) for item in data] if inner and isinstance(data, list) else data
