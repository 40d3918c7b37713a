"""Refuses an address that is written wrongly. Its secret cannot be told from the rest, so it is never quoted."""

import re
from collections.abc import Collection
from urllib.parse import SplitResult, urlsplit

from ...module_utils._base.addresses import has_unescaped_login
from ...module_utils._base.errors import Refusal

_WELL_STARTED = re.compile(r"[a-z][a-z0-9+.-]*://|(git\+)?file:/", re.IGNORECASE)
_BADLY_STARTED = re.compile(r"\W*(git\+)?https?(:|/[/:]|;)|//.*@|.*://", re.IGNORECASE)
_PASSWORD_FIRST = re.compile(r"[^:]*:.*@")
_TOKEN = re.compile(r"[^/@]*@.*/|[^?]*\?.*=")
_SCP_STYLE = re.compile(r"([^\s/:@]+@)?[^\s/:@]+:[^@?]*")  # git@host:folder/project.git


def _refusal(name: str, fault: str) -> Refusal:
    return Refusal(f"{name} has an address {fault} It is not shown, as it may hold a secret.")


def checked(name: str, address: str, schemes: Collection[str] = ()) -> SplitResult:
    """Without schemes, any will do."""
    if not _WELL_STARTED.match(address):
        raise _refusal(name, "that does not start with https://, http:// or file:///. Write its start in full.")
    if re.search(r"[\s,;][a-z+]+://", address, re.IGNORECASE):
        raise _refusal(name, "that runs on into another. Give several as a list: ['a', 'b'].")
    try:
        parts = urlsplit(address)
        is_sound = not (has_unescaped_login(address) or re.search(r"\s", parts.netloc)) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise _refusal(
            name,
            "whose login, host or port cannot be read. In a login, write a space as %20, and / ? # @ [ ] as "
            "%2F %3F %23 %40 %5B %5D.",
        )
    if re.search(r"\s[#;]", address):
        raise _refusal(name, "with a comment that an INI file made part of it. Give that a line of its own.")
    if schemes and parts.scheme not in schemes:
        raise _refusal(
            name, f"whose scheme is not one of {', '.join(schemes)}. For a file on the controller, give its path."
        )
    if not (parts.hostname or parts.scheme.endswith("file")):
        raise _refusal(name, "without a host. Put two slashes after its colon, and then the host.")
    return parts


def refuse_as_path(name: str, path: str) -> None:
    """For a path that leads nowhere. One that is meant may be on a drive that is not mounted."""
    if re.match(r"/(?!/)|~|\.\.?/", path):
        return
    if _WELL_STARTED.match(path):
        raise _refusal(name, "where a path on the controller belongs. Give it as url.")
    if any(form.match(path) for form in (_BADLY_STARTED, _PASSWORD_FIRST, _TOKEN)):
        raise _refusal(
            name, "that does not start with https:// or http://. Write that in full, or put ./ before a path."
        )


def check_git(name: str, address: str) -> None:
    if _WELL_STARTED.match(address) or _BADLY_STARTED.match(address) or not _SCP_STYLE.fullmatch(address):
        checked(name, address)
