"""Checks that the addresses in the version map still answer. It needs the internet: make addresses."""

import argparse
import http.client
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from ansible_collections.edgeml.jetson.plugins.module_utils._base import addresses
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store import download


def files_in(data):
    """Every mapping that says where a file is, wherever it stands."""
    if isinstance(data, dict) and {"url", "urls", "index"} & set(data):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from files_in(item)


def addresses_of(file):
    return [
        url
        for given in (file.get("urls"), file.get("url"))
        if given
        for url in ([given] if isinstance(given, str) else given)
    ]


def problem_with(url, timeout):
    """Only the first bytes are read: some hosts refuse HEAD, and a lost file often answers with a page."""
    try:
        with download.open_address(*addresses.split_login(url), timeout, {"Range": "bytes=0-1023"}) as response:
            start = response.read(1024)
    except (OSError, ValueError, http.client.HTTPException) as error:
        return download.outcome_of(error, timeout).problem
    if download.is_web_page(start):
        return "it is an HTML page"
    return None if start else "it is empty"


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", type=Path, help="the version map, or any YAML file with entries in it")
    parser.add_argument("--timeout", type=float, default=30, help="seconds to wait for each answer")
    options = parser.parse_args(arguments)
    try:
        files = [file for path in options.maps for file in files_in(yaml.safe_load(path.read_text(encoding="utf-8")))]
    except (OSError, ValueError, yaml.YAMLError) as error:
        parser.error(addresses.without_secrets(str(error)))
    groups = list(dict.fromkeys(filter(None, (tuple(addresses_of(file)) for file in files))))
    urls = list(dict.fromkeys(url for group in groups for url in group))
    if not urls:
        parser.error("there is no url or urls in that")
    with ThreadPoolExecutor(8) as pool:
        problems = dict(zip(urls, pool.map(lambda url: problem_with(url, options.timeout), urls), strict=True))
    for group in groups:
        is_lost = all(problems[url] for url in group)
        for url in filter(problems.get, group):
            print(addresses.without_secrets(f"{'LOST' if is_lost else 'dead'} {url} - {problems[url]}"))
    dead, indexed = sum(map(bool, problems.values())), sum(bool(file.get("index")) for file in files)
    print(
        f"{len(urls) - dead} of {len(urls)} addresses answer. "
        f"Not checked: hashes, and {indexed} files of the package index."
    )
    return 1 if dead else 0


if __name__ == "__main__":
    sys.exit(main())
