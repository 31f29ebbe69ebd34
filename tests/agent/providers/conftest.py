import pytest

NOTES = {
    "name": "notes",
    "description": "Keeps notes.",
    "parameters": {"type": "object", "properties": {"action": {"type": "string"}}},
}


async def _talk(config, history, tools, steps, ca_pem):
    """Runs on MicroPython: asks `steps` times, answering any tool calls in between."""
    import socket

    from agent.providers.errors import ModelError
    from agent.providers.model import Model
    from system.events import Events
    from system.net import HttpClient, Resolver
    from system.settings import FILE, Settings

    heard = []

    class Listener:
        def text(self, piece):
            heard.append(["text", piece])

        def progress(self):
            if heard[-1:] != [["progress"]]:
                heard.append(["progress"])

        def waiting(self, seconds_left, reason):
            heard.append(["waiting", seconds_left, reason])

        def restart(self):
            heard.append(["restart"])

    class Clock:
        is_set = config.pop("clock_is_set", True)

    if ca_pem:
        with open("/flash/ca.pem", "w") as file:
            file.write(ca_pem)
    is_online = config.pop("is_online", True)
    patience_ms = config.pop("patience_ms", None)
    settings = Settings(Events())
    FILE.secrets = []  # Sealing takes our C, and this runs on stock MicroPython too.
    settings.update({"llm_" + key: value for key, value in config.items()})
    model = Model(HttpClient(Resolver(socket.getaddrinfo), Clock(), lambda: is_online), settings)
    result = {"heard": heard, "replies": [], "history": history, "sizes": [], "error": None}
    try:
        if not steps:
            result["models"] = await model.list_models()
            return result
        prompt = model.prompt("You are a test.", tools)
        if patience_ms:
            prompt.service.profile.patience_ms = patience_ms
        for message in history:
            prompt.append(message)
        for _ in range(steps):
            reply = await prompt.complete(Listener())
            result["sizes"].append(prompt.size)
            result["replies"].append(reply.__dict__)
            added = [reply.message] + [
                {"role": "tool", "tool_call_id": call["id"], "name": call["name"], "content": "ok"}
                for call in reply.message.get("tool_calls", ())
            ]
            for message in added:
                prompt.append(message)
            history.extend(added)
    except ModelError as error:
        result["error"] = {"kind": error.code, "message": str(error)}
    return result


class Talk:
    def __init__(self, result, log):
        self.__dict__.update(result)
        self.log = log

    @property
    def message(self):
        assert self.error is None, self.error
        return self.replies[-1]["message"]

    def all(self, kind):
        return [event[1:] for event in self.heard if event[0] == kind]


@pytest.fixture
def talk(micropython):
    """One boot of the providers against `server`. With `steps=0` it lists the models instead."""

    def run(server, history="Hello", *, steps=1, tools=(NOTES,), trusts=True, **config):
        if isinstance(history, str):
            history = [{"role": "user", "content": history}]
        defaults = {"base_url": server.url, "provider": server.service, "model": "m1"}
        config = defaults | {"api_key": ""} | config
        ca_pem = server.ca_pem if trusts else None
        return Talk(micropython(_talk, config, history, tools, steps, ca_pem), micropython.output)

    return run
