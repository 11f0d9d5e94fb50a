"""`kith mcp`: share this memory with other assistants."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from assistant.cli.output import open_kith, say, say_json
from assistant.core.errors import KithError


def mcp(
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Print a client's configuration for this copy and this home.")
    ] = False,
) -> None:
    """Serve your memory and agenda to an MCP client, over standard input and output."""
    from assistant.core.installation import Installation

    lack = ""
    if find_spec("mcp") is None:
        lack = f"The MCP server needs the `mcp` extra: run {Installation.of_this_copy().adding('mcp')}."
    if print_config:
        say_json({"mcpServers": {"kith": _client_settings()}})
        if lack:
            say(lack, aside=True)
        return
    if lack:
        raise KithError(lack)
    from assistant.cli.mcp_server import build_server

    with open_kith() as kith:
        build_server(kith).run("stdio")


def _client_settings() -> dict[str, object]:
    """A desktop client starts its servers without the shell's search path, variables or folder."""
    from assistant.core.installation import kith_command
    from assistant.core.paths import home_folder, model_folder
    from assistant.core.settings import ENVIRONMENT

    command, *arguments = kith_command()
    variables = {"KITH_HOME": str(home_folder()), "KITH_MODELS": str(model_folder())}
    variables |= {name: os.environ[name] for name in ENVIRONMENT if os.environ.get(name)}
    return {"command": command, "args": [*arguments, "mcp"], "env": variables}
