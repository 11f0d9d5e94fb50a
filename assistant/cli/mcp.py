"""`kith mcp`: share this memory with other assistants."""

from importlib.util import find_spec

from assistant.cli.output import open_kith
from assistant.core.errors import KithError


def mcp() -> None:
    """Serve recall, remember and profile to an MCP client, over standard input and output."""
    if find_spec("mcp") is None:
        raise KithError("The MCP server needs the `mcp` extra: run `pip install 'kith-assistant[mcp]'`.")
    from assistant.cli.mcp_server import build_server

    with open_kith() as kith:
        build_server(kith).run("stdio")
