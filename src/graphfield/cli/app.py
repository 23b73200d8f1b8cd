"""Run a command, and turn whatever goes wrong into one line and an exit status."""

import os
import sys

import typer

from graphfield.cli import commands, model_commands, serve
from graphfield.cli.options import with_option_groups
from graphfield.cli.report import say
from graphfield.errors import GraphfieldError

COMMANDS = (
    commands.layout,
    commands.info,
    commands.score,
    commands.draw,
    model_commands.fit,
    model_commands.place,
    serve.serve,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(commands.graphfield)
for command in COMMANDS:
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(
        with_option_groups(command)
    )


def run(arguments: list[str]) -> int:
    try:
        status = app(
            arguments, "graphfield", standalone_mode=False, help_option_names=["-h", "--help"]
        )
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message(), 2)
    except GraphfieldError as error:
        return _fail(str(error), 1)
    except MemoryError:
        return _fail("this graph needs more memory than the machine has", 1)
    except OSError as error:  # files report their own errors, so this is standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 1
        return _fail(f"cannot write the output: {error.strerror}", 1)
    return status or 0


def _fail(message: str, status: int) -> int:
    say(f"graphfield: error: {message}")
    return status
