"""What the channels cost while they are on."""

import http.client

from tabclaw.generate import web
from tabclaw.paths import TREE
from tests.bench.cpu import cpu_ms
from tests.channels.services.dingtalk_server import DingTalk
from tests.channels.services.discord_server import Discord
from tests.channels.services.irc_server import Irc
from tests.channels.services.matrix_server import Matrix
from tests.channels.services.slack_server import Slack
from tests.channels.services.wecom_server import WeCom
from tests.harness.lan import Lan, turn_on

REQUESTS = 200


def test_lan_server(device, figure):
    def heap_kb():
        return device.tool("get_status")["heap_used"] / 1024

    idle = heap_kb()
    lan, mcp = Lan(device), Lan(device, "mcp")
    names = [path.name for pattern in web.STATIC for path in TREE.glob(pattern)] + ["marked.js"]
    replies = [lan.request("GET", "/static/" + name) for name in names]
    figure(
        "The Web UI's files, as sent",
        sum(int(r.headers["Content-Length"]) for r in replies) / 1024,
        "KB",
    )
    lan.ok("GET", "/api/config")
    mcp.ok("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    serving = heap_kb()
    figure("Heap of the Web UI and the MCP server", serving - idle, "KB")
    pid = device.simulator.interpreter_pid
    started = cpu_ms(pid)
    for _ in range(REQUESTS):
        lan.ok("GET", "/api/config")
    figure("A LAN request, with its handshake", (cpu_ms(pid) - started) / REQUESTS, "ms of CPU")
    kept = http.client.HTTPSConnection(*lan.address, context=lan.tls)
    started = cpu_ms(pid)
    for _ in range(REQUESTS):
        kept.request("GET", "/api/config", headers={"Authorization": "Bearer " + lan.token})
        assert kept.getresponse().read()
    figure("A LAN request on a kept connection", (cpu_ms(pid) - started) / REQUESTS, "ms of CPU")
    kept.close()
    figure(f"Heap growth over {REQUESTS} LAN requests", heap_kb() - serving, "KB", at_most=8)


def test_chat_services(device, figure):
    def heap_kb():
        return device.tool("get_status")["heap_used"] / 1024

    for kind in (Discord, Slack, Matrix, DingTalk, WeCom, Irc):
        with kind() as server:
            before = heap_kb()
            turn_on(device, kind.name, **server.values)
            shared = ", with what the services share" * (kind is Discord)
            figure(f"Heap of {kind.name}, connected without TLS{shared}", heap_kb() - before, "KB")
            device.request("channel_config", name=kind.name, forget=True)
