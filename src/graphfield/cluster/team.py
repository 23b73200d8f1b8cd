"""Tasks on a cluster's workers.

All work is in tasks, and nothing is scattered, so Dask can redo whatever a lost worker held.
"""

import contextlib
import uuid
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import numpy as np
from distributed import Client, KilledWorker, get_worker, wait
from distributed.comm import CommClosedError

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.runtime.threads import use_threads

Future = Any
_WORKER_SECONDS, _CHECK_SECONDS = 60, 5


class Team:
    def __init__(self, client: Any) -> None:
        if not isinstance(client, Client):
            raise GraphfieldError(f"client must be a dask.distributed Client, not {client!r:.60}")
        self.client, self._futures = client, weakref.WeakSet[Future]()
        self._await_a_worker()
        self.workers = sorted(client.nthreads())
        self.size = len(self.workers)

    def _await_a_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError:
            message = f"the cluster has had no worker for {_WORKER_SECONDS} s"
            raise GraphfieldError(message) from None

    def run(self, worker: int, function: Callable[..., Any], *arguments: Any) -> Future:
        """On that worker while it lives."""
        place = {"workers": [self.workers[worker]], "allow_other_workers": True, "pure": False}
        key = f"{function.__name__.strip('_')}-{uuid.uuid4().hex}"
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self.client.submit(_on_threads, function, *arguments, key=key, **place)
        self._futures.add(future)
        return future

    def each(self, function: Callable[..., Any], own: Iterable[Any], *common: Any) -> list[Future]:
        """`function(its own, *common)` on each worker."""
        return [self.run(worker, function, one, *common) for worker, one in enumerate(own)]

    def each_of(
        self, function: Callable[..., Any], own: list[Any], more: list[Any], *common: Any
    ) -> list[Future]:
        """The same, with two arguments of its own."""
        pairs = enumerate(zip(own, more, strict=True))
        return [self.run(worker, function, *pair, *common) for worker, pair in pairs]

    def put(self, value: Any, worker: int = 0) -> Future:
        """For a value that several tasks need."""
        return self.run(worker, _same, value)

    def wait(self, futures: list[Future]) -> None:
        while True:
            with contextlib.suppress(TimeoutError), self.client.as_current():
                wait(futures, _CHECK_SECONDS)
                return
            self._await_a_worker()

    def gather(self, futures: list[Future]) -> list[Any]:
        self.wait(futures)
        return list(self.client.gather(futures))

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """At the end, the workers let go of everything, even if a traceback still refers to it."""
        try:
            yield
        except KilledWorker:
            message = "one task keeps killing its worker; add workers, or give them more memory"
            raise GraphfieldError(message) from None
        except (CancelledError, CommClosedError) as error:
            raise GraphfieldError(f"the cluster has gone ({error})") from None
        finally:
            for future in list(self._futures):
                future.release()

    def ranges(self, work_before: Array) -> list[range]:
        """Even shares of some items, given the work before each and after the last."""
        cuts = np.searchsorted(
            work_before, np.arange(self.size) * int(work_before[-1]) // self.size
        )
        return list(map(range, cuts.tolist(), [*cuts[1:].tolist(), len(work_before) - 1]))


def _on_threads(function: Callable[..., Any], *arguments: Any) -> Any:
    with use_threads(get_worker().state.nthreads):
        return function(*arguments)


def _same(value: Any) -> Any:
    return value
