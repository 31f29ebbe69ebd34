"""Home Assistant's REST API on loopback: states and services, behind a bearer token.

It follows `homeassistant/components/api/__init__.py` of home-assistant/core at 01fae90. It is
stricter in wanting a JSON content type, and in refusing a field that a service does not take.
"""

import json

from tests.harness.json_server import JsonServer

TOKEN = "eyJhbGciOiJIUzI1NiJ9.eyJpc3MiOiJ0YWJjbGF3LXRlc3QifQ.k1tch3n-L1ght_0ff5ignatur3"
ENTITIES = {
    "light.kitchen": ("on", {"friendly_name": "Kitchen", "brightness": 180}),
    "light.hall": ("off", {"friendly_name": "Hall"}),
    "switch.kettle": ("off", {"friendly_name": "Kettle"}),
    "sensor.outside": ("11.5", {"friendly_name": "Outside", "unit_of_measurement": "°C"}),
}
_DOMAINS = ("light", "switch", "homeassistant")
_SERVICES = ("turn_on", "turn_off", "toggle")
_LIGHT_FIELDS = {"brightness", "brightness_pct", "transition"}
_TIME = "2026-01-01T07:00:00.000000+00:00"
_BAD_REQUEST = 400, "400: Bad Request"


class HomeAssistant(JsonServer):
    """`states` has what each device is really in. Setting a state by POST switches nothing."""

    def __init__(self, entities=ENTITIES, tls=False):
        self.states = {id: state for id, (state, _) in entities.items()}
        self.calls = []  # Each service that ran: its domain, its name and its data.
        self._shown = dict(entities)
        super().__init__(tls)

    def answer(self, request, path, query):
        match path.split("/")[1:]:
            case ["api", ""]:
                methods = {"GET": lambda: (200, {"message": "API running."})}
            case ["api", "states"]:
                methods = {"GET": lambda: (200, [self._state(id) for id in self._shown])}
            case ["api", "states", id]:
                methods = {"GET": lambda: self._get(id), "POST": lambda data: self._set(id, data)}
            case ["api", "services"]:
                services = {name: {"fields": {}} for name in _SERVICES}
                listed = [{"domain": domain, "services": services} for domain in _DOMAINS]
                methods = {"GET": lambda: (200, listed)}
            case ["api", "services", domain, service]:
                methods = {"POST": lambda data: self._call(domain, service, data)}
            case _:
                return 404, "404: Not Found"
        if request.method not in methods:
            return 405, "405: Method Not Allowed"
        if request.headers.get("authorization") != "Bearer " + TOKEN:
            return 401, "401: Unauthorized"
        if request.method == "GET":
            return methods["GET"]()
        try:
            data = json.loads(request.body or "{}")
        except ValueError:
            return 400, {"message": "Data should be valid JSON."}
        is_json = request.headers.get("content-type", "").startswith("application/json")
        return methods["POST"](data) if is_json and isinstance(data, dict) else _BAD_REQUEST

    def _state(self, id):
        state, attributes = self._shown[id]
        return {"entity_id": id, "state": state, "attributes": attributes} | {
            "last_changed": _TIME,
            "last_updated": _TIME,
            "context": {"id": "01JGFJJZ00" + "0" * 16, "parent_id": None, "user_id": None},
        }

    def _get(self, id):
        found = id in self._shown
        return (200, self._state(id)) if found else (404, {"message": "Entity not found."})

    def _set(self, id, data):
        if data.get("state") is None:
            return 400, {"message": "No state specified."}
        status = 200 if id in self._shown else 201
        self._shown[id] = data["state"], data.get("attributes", {})
        return status, self._state(id)

    def _call(self, domain, service, data):
        """As in the real one, an entity that does not exist is no error: nothing changes."""
        fields = {"entity_id"} | (_LIGHT_FIELDS if domain == "light" else set())
        if domain not in _DOMAINS or service not in _SERVICES:
            return _BAD_REQUEST
        if "entity_id" not in data or set(data) - fields:
            return _BAD_REQUEST
        self.calls.append((domain, service, data))
        targets, changed = data["entity_id"], []
        for id in [targets] if isinstance(targets, str) else targets:
            was = self.states.get(id)
            if was in ("on", "off") and domain in ("homeassistant", id.partition(".")[0]):
                is_on = service == "turn_on" or (service == "toggle" and was == "off")
                self.states[id] = "on" if is_on else "off"
                self._shown[id] = self.states[id], self._shown[id][1]
                changed += [self._state(id)] * (self.states[id] != was)
        return 200, changed
