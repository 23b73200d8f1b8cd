"""The command that starts the server."""

import gc
import socket
from dataclasses import dataclass
from typing import Annotated

from typer import Option

import graphfield as gf
from graphfield.checks import check_range, needing_extra
from graphfield.cli.options import Group
from graphfield.cli.report import say


@dataclass(frozen=True)
class Limiting(Group):
    max_body_mb: Annotated[float | None, Option(help="A body, unpacked. [default: 32]")] = None
    max_nodes: Annotated[int | None, Option(help="[default: 1000000]")] = None
    max_edges: Annotated[int | None, Option(help="[default: 5000000]")] = None
    max_seconds: Annotated[float | None, Option(help="One layout. [default: 60]")] = None
    jobs: Annotated[int | None, Option(help="Requests at work at once. [default: 2]")] = None
    queue: Annotated[int | None, Option(help="Requests that may wait. [default: 30]")] = None


def serve(
    *,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 picks a free one.")] = 8000,
    model: Annotated[str | None, Option(metavar="FILE", help="The model for /place.")] = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="URL", help="Where pages may call from. Repeat for more.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name to answer to, beside loopback.")
    ] = None,
    limiting: Limiting,
) -> None:
    """Answer POST /layout and POST /place with positions."""
    with needing_extra("serve", "the server"):
        import uvicorn

        from graphfield.server.app import make_app
    from graphfield.cli import files
    from graphfield.server.settings import Access, Limits

    check_range("--port", port, 0, 65535)
    named = [*(allow_host or []), *({host} - {"", "0.0.0.0", "::"})]
    limits, access = Limits(**limiting.given()), Access(tuple(named), tuple(allow_origin or ()))
    with files.working():
        app = make_app(
            limits, access, gf.load_model(model) if model else None, lambda: server.should_exit
        )
        tree = [(f"n{node}", f"n{node // 2}") for node in range(300)]
        gf.layout(tree, progress=False)  # the default method is then compiled
    with _listening(host, port) as listener:
        address = f"[{host}]" if ":" in host else host
        say(f"listening on http://{address}:{listener.getsockname()[1]}")
        gc.enable()  # unlike the other commands, this one lives long
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=3
        )
        server: uvicorn.Server = uvicorn.Server(config)
        server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise gf.GraphfieldError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
