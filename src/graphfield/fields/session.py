"""Run PyTorch on our terms, and leave it as the caller had it."""

import contextlib
import os
from collections.abc import Iterator

import torch

from graphfield.runtime.threads import IMPORTING_PROCESS, thread_count


@contextlib.contextmanager
def torch_session() -> Iterator[None]:
    before = torch.get_num_threads()
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    torch.set_num_threads(thread_count() if os.getpid() == IMPORTING_PROCESS else 1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(before)
