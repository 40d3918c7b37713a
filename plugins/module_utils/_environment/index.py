"""Whether the board's pip has anywhere to download from. Where that cannot be told, pip is left to try."""

import base64
import contextlib
import ipaddress
import os
import re
from typing import TYPE_CHECKING, List, Mapping, Optional
from urllib.parse import SplitResult, quote, unquote, urlsplit
from urllib.request import getproxies

from .._base.addresses import has_unescaped_login
from .._base.network_faults import network_advice
from .._process.account import Account
from .._process.child import run_probe
from .index_probe import first_answer
from .pip_settings import pip_settings

if TYPE_CHECKING:
    from .index_probe import Target

PIPS_DEFAULT_INDEX = "https://pypi.org/simple"
_PORTS = {"http": 80, "https": 443}
_START_SECONDS = 30


def _sources(settings: Mapping[str, str]) -> List[str]:
    indexes = [settings.get("index-url", PIPS_DEFAULT_INDEX), *settings.get("extra-index-url", "").split()]
    if settings.get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on"):
        indexes = []
    # A project's page, because an index's own page lists every project.
    pages = [f"{index.rstrip('/')}/pip/" if index.lower().startswith("http") else index for index in indexes]
    return [*pages, *settings.get("find-links", "").split()]


def _is_exempt(source: SplitResult, no_proxy: str) -> bool:
    host = source.hostname or ""
    for entry in filter(None, no_proxy.replace(" ", "").lower().split(",")):
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False):
                return True
        if entry == "*" or any(name.endswith(entry.lstrip(".")) for name in (host, f"{host}:{source.port}")):
            return True
    return False


def _proxies(source: SplitResult, settings: Mapping[str, str]) -> List[Optional[str]]:
    """Where both the setting and a variable name one, it depends on pip's version which wins."""
    variables = getproxies()
    exported = (
        None if _is_exempt(source, variables.get("no", "")) else variables.get(source.scheme, variables.get("all"))
    )
    return [proxy for proxy in (settings.get("proxy"), exported) if proxy] or [None]


def _split(address: str, *schemes: str) -> SplitResult:
    parts = urlsplit(address)
    if parts.scheme not in schemes or not parts.hostname or has_unescaped_login(address) or "@" in parts.path:
        raise ValueError("not an address that the probe can follow")
    return parts


def _origin(parts: SplitResult) -> str:
    """A path can hold a token too."""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def _target(source: SplitResult, proxy: Optional[str], settings: Mapping[str, str]) -> "Target":
    via = _split(proxy if "://" in proxy else f"http://{proxy}", "http") if proxy else None
    login = unquote(f"{via.username}:{via.password or ''}").encode() if via and via.username else b""
    port = source.port or _PORTS[source.scheme]
    trusted = {re.sub(r"[][]", "", host) for host in settings.get("trusted-host", "").lower().split()}
    is_trusted = bool(trusted & {source.hostname, f"{source.hostname}:{port}"})
    bundles = [settings.get("cert"), os.environ.get("REQUESTS_CA_BUNDLE"), os.environ.get("CURL_CA_BUNDLE")]
    return {
        "name": _origin(source) + (f" through the proxy {_origin(via)}" if via else ""),
        "origin": _origin(source),
        "server": [source.hostname, port],
        "path": quote(source.path or "/", safe="/%+:=,~"),
        "is_secure": source.scheme == "https",
        "is_trusted": is_trusted,
        "authorities": [] if is_trusted else [path for path in bundles if path],
        "client_cert": settings.get("client-cert"),
        "proxy": [via.hostname, via.port or _PORTS["http"]] if via else None,
        "proxy_headers": {"Proxy-Authorization": f"Basic {base64.b64encode(login).decode()}"} if login else {},
    }


def _is_there(source: str, account: Account) -> bool:
    path = unquote(urlsplit(source).path) if source.lower().startswith("file:") else account.expand(source)
    with account.acting():
        return os.path.exists(os.path.join("/", path))


def index_problem(python: str, account: Account, seconds: float) -> Optional[str]:
    """None if one of the sources of this Python's pip answers this user within about that many seconds."""
    settings = pip_settings(python, account)
    settings.update({name: account.expand(settings[name]) for name in ("cert", "client-cert") if name in settings})
    sources = _sources(settings)
    local = [source for source in sources if "://" not in source or source.lower().startswith("file:")]
    try:
        if any(_is_there(source, account) for source in local):
            return None
        remote = [_split(source, *_PORTS) for source in sources if source not in local]
        targets = [_target(source, proxy, settings) for source in remote for proxy in _proxies(source, settings)]
    except ValueError:
        return None
    if not targets:
        return f"The pip settings of {account.name} name no index, and no folder of wheels that exists. Correct them."
    outcome = run_probe(python, first_answer, targets, seconds, account=account, timeout=seconds + _START_SECONDS)
    faults = outcome.answer["faults"] if outcome.answer else []
    if not faults:
        return None
    said = "; ".join(dict.fromkeys(f"{target['name']} ({fault})" for target, fault in zip(targets, faults)))
    advice = network_advice(said) or f"Check that server, and the pip settings of {account.name}."
    return f"The board cannot reach its package index: {said}. {advice}"


def users_index_problem(python: str, user: str, seconds: float) -> Optional[str]:
    return index_problem(python, Account(user), seconds)
