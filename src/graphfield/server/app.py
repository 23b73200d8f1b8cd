"""The routes, and the checks that every request passes first."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse

import graphfield as gf
from graphfield.pipeline.methods import METHODS
from graphfield.server import jobs
from graphfield.server.admission import Admission
from graphfield.server.settings import Access, Limits

_Handler = Callable[[Any, Any, Any], Awaitable[None]]


def make_app(
    limits: Limits, access: Access, model: Any, is_stopping: Callable[[], bool]
) -> FastAPI:
    # FastAPI's pages of documentation would load scripts from elsewhere.
    app, admission = FastAPI(openapi_url=None), Admission(limits, is_stopping)

    async def answer(request: Request, job: Callable[[jobs.Task], bytes]) -> Response:
        return Response(await admission.serve(request, job), media_type="application/json")

    @app.get("/")
    async def about() -> dict[str, Any]:
        offered = {"methods": list(METHODS), "model": model and model.method}
        return {"graphfield": gf.__version__, **offered, "limits": asdict(limits)}

    @app.post("/layout")
    async def layout(request: Request) -> Response:
        return await answer(request, jobs.lay_out)

    @app.post("/place")
    async def place(request: Request) -> Response:
        if model is None:
            raise HTTPException(422, "this server has no model; start it with --model FILE")
        return await answer(request, partial(jobs.place, model))

    app.add_middleware(
        CORSMiddleware,
        allow_origins=access.origins,
        allow_methods=["GET", "POST"],
        allow_private_network=True,
        expose_headers=["Retry-After"],
    )
    app.add_middleware(_guarded, access)
    return app


def _guarded(app: _Handler, access: Access) -> _Handler:
    """CORS only hides the answer from a foreign page. This also keeps it from causing work."""

    async def guard(scope: Any, receive: Any, send: Any) -> None:
        headers = Request(scope).headers
        host, origin, handler = headers.get("host", ""), headers.get("origin"), app
        if not access.allows_host(host):
            detail = f"this server does not answer to {host!r}; start it with --allow-host"
            handler = JSONResponse({"detail": detail}, 400)
        elif origin is not None and origin not in access.origins:
            detail = f"pages from {origin!r} may not call this server; start it with --allow-origin"
            handler = JSONResponse({"detail": detail}, 403)
        await handler(scope, receive, send)

    return guard
