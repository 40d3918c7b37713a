"""Fetches one file. Run as a program: on macOS, a network call inside a forked Ansible worker kills the worker.

It reads {"url", "target", "limit"} as JSON from standard input, and says on standard error why it failed.
"""

import base64
import http.client
import json
import sys
import urllib.error
import urllib.request
from urllib.parse import quote, unquote, urlsplit

STALL_SECONDS = 60


def _request(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=quote(parts.path, safe="/%+:@,=~"))
    request = urllib.request.Request(bare.geturl(), headers={"User-Agent": "edgeml.jetson"})
    if parts.username:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    return request


def download(url: str, target: str, limit: int) -> str | None:
    too_large = f"it is larger than the limit of {limit:,} bytes"
    received = 0
    try:
        with urllib.request.urlopen(_request(url), timeout=STALL_SECONDS) as response, open(target, "wb") as file:
            announced = int(response.headers.get("Content-Length") or 0)
            if announced > limit:
                return too_large
            while chunk := response.read(1 << 20):
                received += file.write(chunk)
                if received > limit:
                    return too_large
    except (http.client.IncompleteRead, ConnectionResetError):
        return f"the download was cut short after {received:,} bytes"
    except urllib.error.HTTPError as error:
        return f"the server answered {error.code} {error.reason}"
    except (OSError, ValueError, http.client.HTTPException) as error:
        return str(getattr(error, "reason", error))
    return f"the download was cut short at {received:,} of {announced:,} bytes" if received < announced else None


if __name__ == "__main__":
    sys.exit(download(**json.load(sys.stdin)))
