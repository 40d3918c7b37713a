"""Why a board could not download, from what apt, pip or a socket said, and what to do about it."""

import re
import time
from typing import Optional

_WRONG_TIME = re.compile(
    r"not valid yet|not yet valid|is expired|has expired|expired certificate|Not live until|Expired on|EXPKEYSIG"
    r"|is not valid at this time"
)
_FAULTS = (
    (
        r"Network is unreachable|No route to host",
        "The board has no route there. Connect it to a network that has one; the USB link alone has none.",
    ),
    (
        r"Temporary failure (resolving|in name resolution)|Could not resolve|Name or service not known"
        r"|No address associated",
        "The board cannot look that name up. Connect it to a network with a name server; the USB link alone has none.",
    ),
    (r"Connection refused", "Nothing listens there. Start that server, or correct its address on the board."),
    (r"timed out", "No answer came. Check the board's route, firewall and proxy."),
)


def clock_advice(said: str) -> Optional[str]:
    """For a certificate or a signature that is refused for its dates. Most boards have no battery for their clock."""
    if not _WRONG_TIME.search(said):
        return None
    now = time.strftime("%Y-%m-%d %H:%M", time.gmtime())
    return (
        f"The board's clock says {now} UTC. If that is wrong, set it there with "
        "sudo date --utc --set 'YYYY-MM-DD HH:MM', or let it reach a time server."
    )


def network_advice(said: str) -> Optional[str]:
    return clock_advice(said) or next((advice for pattern, advice in _FAULTS if re.search(pattern, said)), None)
