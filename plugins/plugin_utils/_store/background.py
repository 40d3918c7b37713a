"""Lets a worker do something else while a file is under way."""

import contextlib
import contextvars
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


@contextlib.contextmanager
def in_background(work: Callable[..., Result], *arguments: Any) -> Iterator[Future[Result]]:
    """The block ends only when the work has, and raises the work's error if it has none of its own."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(contextvars.copy_context().run, work, *arguments)  # Ansible keeps its task in the context.
        yield future
        future.result()
