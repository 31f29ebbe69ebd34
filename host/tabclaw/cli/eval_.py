"""Measure the agent and its model on everyday tasks.

Each task runs on a scratch simulator, so nothing of yours is read or changed, and is judged by
what that device holds afterwards. The model is that of the device which is connected or running.
With none, or with TABCLAW_PROVIDER or TABCLAW_BASE_URL set, it is the one that `tabclaw sim` finds.
A hosted model bills for some hundred requests.
"""

import getpass
import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from tabclaw import discovery, models, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import say, write, write_json
from tabclaw.errors import UserError
from tabclaw.link import Link
from tabclaw.models.keys import read

_MODEL_SETTINGS = ("llm_effort", "llm_max_tokens")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("only", nargs="*", metavar="TASK", help="tuning, held-out, or the start of tasks' names")
    add("--timeout", type=int, default=600, metavar="S", help="for each task (default: 600)")
    add("--max-tokens", type=int, metavar="N", help="the longest reply, if not the device's")
    add("--transcripts", type=Path, metavar="DIR", help="keep the tuning tasks' conversations")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    if sys.platform != "linux":
        raise UserError("The simulator needs Linux. Use WSL 2 on Windows, or a VM on macOS.")
    # Imported here: the other commands also run on Windows, which has no pseudo-terminals.
    from tabclaw.evaluation import report, scratch, trial
    from tabclaw.evaluation.tasks import SETS, chosen
    from tabclaw.sim.build import build

    tasks = chosen(options.only)
    if options.timeout < 1:
        raise UserError("--timeout must be at least 1.")
    if options.transcripts:
        options.transcripts.mkdir(parents=True, exist_ok=True)
    show = say if options.json else write
    results: list[trial.Result] = []
    with ExitStack() as stack:
        model, settings = _model(options.port, stack)
        if options.max_tokens is not None:
            settings["llm_max_tokens"] = options.max_tokens
        built = build()
        show(report.HEADING)
        for title, is_held_out in SETS.items():
            part = []
            for task in (task for task in tasks if task.is_held_out == is_held_out):
                with scratch.booted(built, model, settings) as device:
                    task.arrange(device)
                    part.append(trial.attempt(task, device, options.timeout))
                    name = device.link.request("llm_config_get")["model"]
                    if options.transcripts and not is_held_out:
                        _keep_transcript(device.link, options.transcripts / f"{task.name}.jsonl")
                show(report.row(part[-1]))
            if part:
                show(report.total("All " + title, part) + "\n")
            results += part
    if options.json:
        write_json({"model": name, "results": [asdict(result) for result in results]})


def _model(port: str | None, stack: ExitStack) -> tuple[models.ModelConfig, dict[str, object]]:
    """The model, and the settings that go with it."""
    environ = os.environ
    is_named = read(environ, "TABCLAW_PROVIDER") or read(environ, "TABCLAW_BASE_URL")
    is_there = environ.get("TABCLAW_PORT") or discovery.usb_ports() or discovery.simulator_ports()
    if not port and (is_named or not is_there):
        return stack.enter_context(models.provide(say)), {}
    with discovery.connect(port) as link:
        found, settings = link.request("llm_config_get"), link.request("settings")["values"]
    if not found["configured"]:
        raise UserError(f"The device on {link.port} has no model. Set one with tabclaw setup.")
    say(f"Using {found['model']} at {found['base_url']}, as the device on {link.port} does")
    key = _key() if found["has_key"] else ""
    model = models.ModelConfig(
        found["base_url"], found["model"], key, found["provider"], found["context_tokens"]
    )
    return model, {name: settings[name] for name in _MODEL_SETTINGS}


def _key() -> str:
    if key := read(os.environ, "TABCLAW_API_KEY"):
        return key
    if not sys.stdin.isatty():
        raise UserError("A device never gives out its key. Put it in TABCLAW_API_KEY.")
    return getpass.getpass("A device never gives out its key. Type it (hidden): ").strip()


def _keep_transcript(link: Link, file: Path) -> None:
    id = link.request("chat_state")["session_id"]
    file.write_bytes(transfer.read(link, f"/flash/chats/{id}.jsonl"))
