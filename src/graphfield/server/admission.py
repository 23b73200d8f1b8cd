"""Let a request in, or refuse it: by its size, and by how many are being served."""

import asyncio
from collections.abc import Callable

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from graphfield.errors import GraphfieldError
from graphfield.server.jobs import Abandoned, Task
from graphfield.server.settings import Limits

_UPLOAD_SECONDS = 30


class Admission:
    def __init__(self, limits: Limits, is_stopping: Callable[[], bool]) -> None:
        self.limits, self.is_stopping, self.admitted = limits, is_stopping, 0
        self.working = asyncio.Semaphore(limits.jobs)

    async def serve(self, request: Request, job: Callable[[Task], bytes]) -> bytes:
        """Bodies are read only once admitted, so all of them together are bounded too."""
        self._check_size(int(request.headers.get("content-length", 0)))
        if self.admitted >= self.limits.jobs + self.limits.queue:
            message = f"the server is busy with {self.admitted} requests; try again shortly"
            raise HTTPException(429, message, {"Retry-After": "1"})
        self.admitted += 1
        try:
            return await self._run(request, await self._body(request), job)
        except (ClientDisconnect, Abandoned):
            raise HTTPException(503, "the server is stopping") from None
        except GraphfieldError as error:
            raise HTTPException(422, str(error).encode(errors="replace").decode()) from None
        except MemoryError:
            raise HTTPException(413, "the server has too little memory for this") from None
        finally:
            self.admitted -= 1

    async def _run(self, request: Request, body: bytes, job: Callable[[Task], bytes]) -> bytes:
        hang_up = asyncio.ensure_future(request.receive())  # nothing else follows a body

        def is_wanted() -> bool:
            return not (hang_up.done() or self.is_stopping())

        try:
            async with self.working:
                task = Task(request.query_params, body, self.limits, is_wanted)
                return await run_in_threadpool(job, task)
        finally:
            hang_up.cancel()

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    self._check_size(len(body))
        except TimeoutError:
            raise HTTPException(408, f"the body took over {_UPLOAD_SECONDS} s to arrive") from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self.limits.max_bytes:
            message = f"the body is over the limit of {self.limits.max_bytes:,} bytes"
            raise HTTPException(413, f"{message} (--max-body-mb)")
