"""Whether the kernel has the raw table of iptables, without which Docker 28 gives a container no network."""

import gzip
import os
import re
from typing import Optional

from .._base.root import Root
from .._base.versions import numbers

FIRST_IN_NEED = (28, 0, 1)
KNOWN_FAILURE = "docker-broken-by-kernel-netfilter"
CURES = (
    "Start containers with --network host, or hold Docker at 27.5.1. Docker also has an insecure switch, which the "
    f"collection does not set; see {KNOWN_FAILURE} in docs/troubleshooting.md."
)


def lacks_raw_table(root: Root, release: str) -> bool:
    """False where nothing tells. The release of L4T does not."""
    lists = "".join(root.text(f"/lib/modules/{release}/modules.{kind}", 16 << 20) for kind in ("dep", "builtin"))
    if root.glob("/sys/module/iptable_raw") or "/iptable_raw.ko" in lists:
        return False
    packed = root.data("/proc/config.gz", 4 << 20)
    config = gzip.decompress(packed).decode("utf-8", "replace") if packed else ""
    return bool(lists or config) and not re.search(r"^CONFIG_IP_NF_RAW=y", config, re.MULTILINE)


def raw_table_problem(version: Optional[str], root: Optional[Root] = None) -> Optional[str]:
    if numbers(version or "") < FIRST_IN_NEED or not lacks_raw_table(root or Root(), os.uname().release):
        return None
    return f"This kernel has no iptable_raw, so with Docker {version} a container on a bridge network does not start."
