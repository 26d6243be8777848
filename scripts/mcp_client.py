"""The least of an MCP client that the comparisons need."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self


class Server:
    """`forage mcp`, started in a folder."""

    def __init__(self, forage: Path, folder: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([forage, "mcp"], cwd=folder, stdin=pipe, stdout=pipe, text=True)
        client = {"name": "comparison", "version": "1"}
        self.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def call(self, tool: str, **arguments: object) -> str:
        result = self.ask("tools/call", {"name": tool, "arguments": arguments})
        text: str = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{tool} {arguments}: {text}")
        return text

    def ask(self, method: str, params: dict[str, object]) -> Any:
        self.send({"id": 1, "method": method, "params": params})
        assert self.process.stdout
        return json.loads(self.process.stdout.readline())["result"]

    def send(self, message: dict[str, object]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)
