"""Reads the public variables into Settings, with no secret in them or in a complaint."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...module_utils._base.addresses import public_requirement, without_secrets
from ...module_utils._base.errors import Refusal
from .variables import FIELDS, Settings


def _hide_secrets(settings: Settings) -> Settings:
    """A plan is shown at -v, logged by the board and recorded there, so no requirement in it may hold a secret."""
    secrets: dict[str, str] = {}

    def public(lines: Sequence[str]) -> list[str]:
        secrets.update({public_requirement(line): line for line in lines if public_requirement(line) != line})
        return list(map(public_requirement, lines))

    own_bounds = [each.constraints for each in settings.wheels.entries] + [
        each.constraints for each in settings.wheels.rows
    ]
    if any(public_requirement(line) != line for bounds in own_bounds for line in bounds):
        raise Refusal(
            "An entry of jetson_pytorch_wheels has a constraint with a login or a query, and constraints are written "
            "to the board. Put that package in jetson_pytorch_packages."
        )
    return replace(
        settings,
        extensions=[
            replace(extension, build_packages=public(extension.build_packages)) for extension in settings.extensions
        ],
        build_secrets=secrets,
    )


def _scrubbed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_scrubbed(key): _scrubbed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_scrubbed, value))
    return without_secrets(value) if isinstance(value, str) else value


def read_settings(variables: Mapping[str, Any], search_folders: Sequence[str] = ()) -> Settings:
    try:
        return _hide_secrets(_read_settings(variables, search_folders))
    except Refusal as refusal:
        message = str(refusal)
    # A message quotes the start of a bad value, which may end in mid-password. Harmless values give the same complaint.
    _read_settings(_scrubbed(variables), search_folders)
    raise Refusal(without_secrets(message))


def _read_settings(variables: Mapping[str, Any], search_folders: Sequence[str]) -> Settings:
    found = {}
    for field in FIELDS:
        declared = field.metadata["declared"].variable
        value = variables.get(declared.name)
        is_unset = value is None or (isinstance(value, str) and not value.strip())
        found[field.name] = field.metadata["read"](
            declared.name, declared.default if is_unset else value, search_folders
        )
    settings = Settings(**found)
    if settings.lock_update and not settings.lock_file:
        raise Refusal("jetson_lock_update is set, but jetson_lock_file is not. Name the file, such as jetson.lock.")
    return settings
