"""Run PyTorch on our terms, and leave it as the caller had it."""

import contextlib
import os
from collections.abc import Iterator

import torch

from graphfield.errors import GraphfieldError
from graphfield.runtime.threads import IMPORTING_PROCESS, thread_count


@contextlib.contextmanager
def torch_session(device: str = "cpu") -> Iterator[None]:
    if device == "cuda" and not torch.cuda.is_available():
        raise GraphfieldError("PyTorch finds no NVIDIA card, or is a CPU build; use device cpu")
    before = torch.get_num_threads()
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    torch.set_num_threads(thread_count() if os.getpid() == IMPORTING_PROCESS else 1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    except torch.cuda.OutOfMemoryError:
        raise GraphfieldError("the card has too little memory; use device cpu") from None
    finally:
        torch.set_num_threads(before)
