"""Microdot's routing, with each failure turned into an answer that names its cause."""

from typing import TYPE_CHECKING, Any, Awaitable, Callable

from microdot import Microdot, Response

from agent.caller import GUEST, Caller
from channels.lan.problem import Problem
from system import files, jsontext
from system.errors import Failure, explain
from tools_registry.request import Request as Fields

if TYPE_CHECKING:
    Handler = Callable[..., Awaitable[Any]]

__all__ = ["Problem", "Routes", "not_found", "read_body", "read_fields", "read_json", "refusal"]

_STATUSES = {
    "chat_busy": 409,
    "forbidden": 403,
    "not_found": 404,
    "no_such_session": 404,
    "storage": 507,
    "internal": 500,
    "out_of_memory": 500,
}


class Routes:
    """A handler takes Microdot's request, and returns what a Microdot handler does."""

    def __init__(self) -> None:
        self.app = Microdot()
        self.app.errorhandler(404)(lambda _: refusal(not_found()))
        wrong_method = Problem(405, "bad_method", "That address does not take that method.")
        self.app.errorhandler(405)(lambda _: refusal(wrong_method))

    def get(self, path: str) -> Callable[[Handler], Handler]:
        return self.route(path, "GET")

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return self.route(path, "POST")

    def put(self, path: str) -> Callable[[Handler], Handler]:
        return self.route(path, "PUT")

    def delete(self, path: str) -> Callable[[Handler], Handler]:
        return self.route(path, "DELETE")

    def route(self, path: str, method: str) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            async def explained(request: Any, **arguments: Any) -> Any:
                try:
                    return await handler(request, **arguments)
                except Exception as error:
                    return refusal(_as_problem(explain(error, "a request")))

            self.app.route(path, [method])(explained)
            return handler

        return add


def not_found() -> Problem:
    return Problem(404, "not_found", "There is nothing at that address.")


def refusal(problem: Problem) -> Any:
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else {}
    return Response({"err": problem.code, "detail": str(problem)}, problem.status, headers)


async def read_body(request: Any) -> bytes:
    pieces = []
    while piece := await request.stream.read():
        pieces.append(piece)
    return b"".join(pieces)


async def read_json(request: Any) -> dict[str, Any]:
    try:
        value = jsontext.loads((await read_body(request)).lstrip(files.BOM))
    except ValueError as error:
        raise Problem(400, "bad_json", f"The body was not read: {error}.")
    if not isinstance(value, dict):
        raise Problem(400, "bad_request", "The body must be a JSON object.")
    return value


async def read_fields(request: Any) -> Fields:
    """The body's JSON object, whose members are checked as they are read."""
    return Fields(
        person.caller if (person := request.g.person) else Caller(GUEST, "lan"),
        await read_json(request),
    )


def _as_problem(failure: Failure) -> Problem:
    if isinstance(failure, Problem):
        return failure
    message = failure.message[:1].upper() + failure.message[1:]
    return Problem(_STATUSES.get(failure.code, 400), failure.code, message)
