"""Let a request in, or refuse it: by its size, and by how many are being served."""

import asyncio
from collections.abc import Callable

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from graphfield.server.settings import Limits

_UPLOAD_SECONDS = 30


class Admission:
    def __init__(self, limits: Limits) -> None:
        self.limits, self.admitted = limits, 0
        self.working = asyncio.Semaphore(limits.jobs)

    async def serve(self, request: Request, work: Callable[[bytes], bytes]) -> bytes:
        """Bodies are read only once admitted, so all of them together are bounded too."""
        self._check_size(int(request.headers.get("content-length", 0)))
        if self.admitted >= self.limits.jobs + self.limits.queue:
            message = f"the server is busy with {self.admitted} requests; try again shortly"
            raise HTTPException(429, message, {"Retry-After": "1"})
        self.admitted += 1
        try:
            body = await self._body(request)
            async with self.working:
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await run_in_threadpool(work, body)
        except ClientDisconnect:
            raise HTTPException(400, "the client has gone") from None
        finally:
            self.admitted -= 1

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
