"""Knocks at web servers. It runs as a probe, so a name lookup that hangs ends with its process."""

from typing import TYPE_CHECKING, Any, Dict, List, Optional

if TYPE_CHECKING:
    from .._base.typed import TypedDict

    class Target(TypedDict):
        name: str
        origin: str
        server: List[Any]  # A host and a port, as is the proxy.
        path: str
        is_secure: bool
        is_trusted: bool
        authorities: List[str]
        client_cert: Optional[str]
        proxy: Optional[List[Any]]
        proxy_headers: Dict[str, str]

    class Faults(TypedDict):
        faults: List[str]


def first_answer(targets: "List[Target]", seconds: float) -> "Faults":
    """Each target's last fault, or no faults as soon as one answers. No login is sent, except to a proxy."""
    import http.client
    import os
    import re
    import socket
    import ssl
    import threading
    import time

    faults = ["timed out"] * len(targets)
    answered = threading.Event()

    def context_for(target: "Target") -> ssl.SSLContext:
        context = ssl.create_default_context()
        if not target["authorities"]:  # Then pip trusts a list of its own, which may be newer than the board's.
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | getattr(ssl, "VERIFY_X509_PARTIAL_CHAIN", 0)
        for path in filter(os.path.exists, target["authorities"]):
            context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path, None)))
        if target["client_cert"]:
            context.load_cert_chain(target["client_cert"])
        return context

    def check_dates(certificate: bytes) -> None:
        """ssl decodes only a certificate that it has verified. Its first two times are its start and its end."""
        found = re.search(rb"(?:\x17\x0d|\x18\x0f)(\d{12,14})Z(?:\x17\x0d|\x18\x0f)(\d{12,14})Z", certificate)
        times = [each.decode() for each in found.groups()] if found else ["0" * 14, "9" * 14]
        start, end = (each if len(each) == 14 else ("20" if each < "50" else "19") + each for each in times)
        if not start <= time.strftime("%Y%m%d%H%M%S", time.gmtime()) <= end:
            raise OSError("its certificate is not valid at this time")

    def connect(target: "Target", address: "Any") -> "Any":
        peer = target["proxy"] or target["server"]
        if target["is_secure"]:
            connection: Any = http.client.HTTPSConnection(*peer, context=context_for(target))
            if target["proxy"]:
                connection.set_tunnel(*target["server"], headers=target["proxy_headers"])
        else:
            connection = http.client.HTTPConnection(*peer)
        connection._create_connection = lambda *_: socket.create_connection(address[:2], seconds)
        connection.connect()
        return connection

    def ask(target: "Target", address: "Any") -> None:
        connection = connect({**target, "authorities": []}, address)
        if target["is_secure"] and not target["is_trusted"]:
            check_dates(connection.sock.getpeercert(binary_form=True))  # Python 3.6 would not say what was wrong.
            if target["authorities"]:
                connection.close()
                connection = connect(target, address)
        if target["proxy"] and not target["is_secure"]:
            connection.request("GET", target["origin"] + target["path"], headers=target["proxy_headers"])
        else:
            connection.request("GET", target["path"])
        status = connection.getresponse().status
        if status in (407, 502, 503, 504):
            raise OSError(f"the answer was HTTP {status}")
        answered.set()

    def attempt(number: int, address: "Any") -> None:
        try:
            ask(targets[number], address)
        except (OSError, http.client.HTTPException, ssl.CertificateError) as error:
            # Most boards have no route for IPv6, which says nothing about the other addresses.
            if len(address) == 2 or faults[number] == "timed out":
                faults[number] = str(error)[:200] or type(error).__name__

    def keep_trying(number: int) -> None:
        for pause in (0, 0.5, 1, 2, 4):  # As pip does.
            time.sleep(pause)
            try:
                host, port = targets[number]["proxy"] or targets[number]["server"]
                found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            except (OSError, UnicodeError) as error:
                faults[number] = str(error)
                continue
            for thread in [start(attempt, number, entry[4]) for entry in found]:
                thread.join()

    def start(work: "Any", *arguments: "Any") -> threading.Thread:
        thread = threading.Thread(target=work, args=arguments, daemon=True)
        thread.start()
        return thread

    deadline = time.monotonic() + seconds
    threads = [start(keep_trying, number) for number in range(len(targets))]
    while time.monotonic() < deadline and any(thread.is_alive() for thread in threads) and not answered.is_set():
        time.sleep(0.02)
    return {"faults": [] if answered.is_set() else faults}
