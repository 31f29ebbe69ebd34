"""Microdot's routing, with each failure turned into an answer that names its cause."""

from typing import TYPE_CHECKING, Awaitable, Callable, Mapping, Protocol

from microdot import Microdot, Response

from channels.lan.problem import Problem, not_found
from system import files, jsontext
from system.errors import Failure, explain
from tools_registry.request import Request

if TYPE_CHECKING:
    from channels.lan.client import LanClient
    from channels.people import Person
    from system.shapes import JsonIn
    from tools_registry.commands import Commands

    class Admitted(Protocol):
        person: Person

    class HttpRequest(Protocol):
        """Microdot's request, once the gate has let it in."""

        method: str
        path: str
        content_length: int
        headers: Mapping[str, str]
        args: Mapping[str, str]
        stream: LanClient
        g: Admitted

    Handler = Callable[..., Awaitable[object]]

_STATUSES = {
    "bad_json": 400,
    "bad_request": 400,
    "forbidden": 403,
    "is_file": 404,
    "not_found": 404,
    "no_such_session": 404,
    "chat_busy": 409,
    "not_empty": 409,
    "internal": 500,
    "out_of_memory": 500,
    "storage": 507,
}


class Routes:
    """One site's routes. A handler takes an HttpRequest, and returns what Microdot's do."""

    def __init__(self, commands: Commands) -> None:
        self.status_of_refusal = 400  # For a code that has no status of its own.
        self.app = Microdot()
        self.app.errorhandler(404)(lambda _: refusal(not_found()))
        wrong_method = Problem(405, "bad_method", "That address does not take that method.")
        self.app.errorhandler(405)(lambda _: refusal(wrong_method))
        self._commands = commands

    def command(
        self, route: str, name: str, takes: str = "", gives: str = "", **fixed: object
    ) -> None:
        """A route, such as "PUT /api/groups/<name>", that only calls a command.

        The command gets the path's arguments, `fixed`, and the one field that it `takes` from the
        body or, after "?", from the query. The browser gets what it `gives`, or else only "ok".
        """

        async def call(request: HttpRequest, **fields: object) -> object:
            if takes.startswith("?"):
                fields[takes[1:]] = request.args.get(takes[1:], "")
            elif takes:
                fields[takes] = (await read_json(request)).get(takes)
            reply = await self.call(request, name, **(fields | fixed))
            return {key: reply[key] for key in gives.split()} or {"ok": True}

        self.route(route)(call)

    async def call(self, request: HttpRequest, command: str, **fields: object) -> JsonIn:
        """Runs a command for whoever sent the request."""
        return dict(await self._commands.call(request.g.person.caller, command, fields))

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return self.route("POST " + path)

    def route(self, route: str) -> Callable[[Handler], Handler]:
        """A decorator, for a route that needs more than `command`."""

        def add(handler: Handler) -> Handler:
            async def explained(request: HttpRequest, **arguments: object) -> object:
                try:
                    return await handler(request, **arguments)
                except Exception as error:
                    return refusal(self._as_problem(explain(error, "a request")))

            method, path = route.split()
            self.app.route(path, [method])(explained)
            return handler

        return add

    def _as_problem(self, failure: Failure) -> Problem:
        if isinstance(failure, Problem):
            return failure
        if failure.code == "no_such_approval":
            return Problem(409, failure.code, "That request is no longer waiting.")
        message = failure.message[:1].upper() + failure.message[1:]
        return Problem(_STATUSES.get(failure.code, self.status_of_refusal), failure.code, message)


def refusal(problem: Problem) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else {}
    return Response({"err": problem.code, "detail": problem.message}, problem.status, headers)


async def read_body(request: HttpRequest) -> bytes:
    pieces = []
    while piece := await request.stream.read():
        pieces.append(piece)
    return b"".join(pieces)


async def read_json(request: HttpRequest) -> JsonIn:
    try:
        value = jsontext.loads(files.without_bom(await read_body(request)))
    except ValueError as error:
        raise Failure("bad_json", f"The body was not read: {error}.")
    if not isinstance(value, dict):
        raise Failure("bad_request", "The body must be a JSON object.")
    return value


async def read_fields(request: HttpRequest) -> Request:
    """The body's JSON object, whose members are checked as they are read."""
    return Request(request.g.person.caller, await read_json(request))
