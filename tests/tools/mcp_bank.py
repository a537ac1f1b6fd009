"""An MCP server: `mcp_bank.py BOOKS` on stdio, or `mcp_bank.py BOOKS FD` on that socket."""

import os
import socket
import sys
from pathlib import Path

import uvicorn
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("bank", log_level="CRITICAL")


@server.tool(name="bank.balance", structured_output=False)
def balance(account: str, ctx: Context) -> str:
    """Give an account's balance."""
    if account == "token":
        return os.environ.get("BANK_TOKEN") or ctx.request_context.request.headers["x-token"]
    if account != "张三":
        raise ToolError("No such account.")
    return "余额 12"


@server.tool(annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True))
def pay(account: str, cents: int = 5) -> dict[str, int]:
    """Pay into an account."""
    with Path(sys.argv[1]).open("a") as books:
        books.write(f"{cents}\n")
    if account == "fails":
        raise ToolError("The receipt could not be printed.")
    if account == "dies":
        os._exit(1)
    return {"paid": cents}


@server.tool()
def pid() -> dict[str, int]:
    """Give the server's process id."""
    return {"pid": os.getpid()}


@server.tool()
def book(day: str) -> str:
    """Book a day."""
    raise MCPError(-32602, "The day must be ISO.")


if len(sys.argv) == 2:
    server.run()
else:
    config = uvicorn.Config(server.streamable_http_app(), log_level="critical")
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[2]))])
