"""The parts of an address that may be secret: its login and its query."""

import hashlib
import re
from typing import Optional, Tuple

ON_THE_CONTROLLER = "controller://"  # Then a hash in the store, and a name. It is sent before pip needs it.
_HIDDEN = "hidden-"


def has_unescaped_login(address: str) -> bool:
    """A / ? or # in a password ends the host early, and the start of the password then passes for a port."""
    return bool(re.search(r"://[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^/?#@]*[/?#].*@", address))


def split_login(address: str) -> Tuple[str, str]:
    """The address without its login, and the login."""
    found = re.search(r"://(.*)@" if has_unescaped_login(address) else r"://([^/?#]*)@", address)
    return (f"{address[: found.start()]}://{address[found.end() :]}", found.group(1)) if found else (address, "")


def public_address(address: str) -> str:
    bare = split_login(address)[0]
    before, _, query = bare.partition("?")
    return before if query and "/" in before else bare


def without_secrets(text: str) -> str:
    """Also for an address that has lost its host, as in pip's errors."""
    return re.sub(r"\S+", lambda word: public_address(word.group()), text)


def address_of(requirement: str) -> Optional[str]:
    found = re.match(r"[^@;]*@\s*(\S+)", requirement)
    return found.group(1) if found else None


def stand_in_for(secret: str) -> str:
    return secret if secret.startswith(_HIDDEN) else _HIDDEN + hashlib.sha256(secret.encode()).hexdigest()[:8]


def public_requirement(requirement: str) -> str:
    """A query may choose the file as well as unlock it, so a short digest stands in for it."""
    address = address_of(requirement)
    if address is None:
        return requirement
    public = re.sub(r"^([^?#]*\?)([^#]+)", lambda found: found[1] + stand_in_for(found[2]), split_login(address)[0])
    return requirement.replace(address, public, 1)
