"""A part of `claw`, such as claw.http."""

from typing import TYPE_CHECKING, Any, Callable

if TYPE_CHECKING:
    from apps.runtime.run import Run


class Service:
    """`claw.<name>`. `make(run)` gives an object whose `CALLS` name the methods that an app may
    call, and whose `close()`, if it has one, runs when the app ends. Making it needs no
    permission, so it must start nothing.

    `asks` completes "This app wants to ...", and puts every call behind the permission `name`.
    `needs` has the permissions that calls ask for by themselves, by how such a call's name starts.
    """

    def __init__(
        self,
        name: str,
        make: Callable[[Run], Any],
        asks: str = "",
        reference: str = "",
        needs: dict[str, str] | None = None,
    ) -> None:
        self.name = name
        self.make = make
        self.asks = asks
        self.reference = reference
        self.needs = needs or {}


def built_in(
    name: str, *parts: object, asks: str = "", needs: dict[str, str] | None = None
) -> Service:
    """The class ClawName(run, *parts) of services/name.py, which is imported at its first use."""

    def make(run: Run) -> object:
        kind = "Claw" + name[0].upper() + name[1:]
        module = __import__("apps.runtime.services." + name, None, None, (kind,))
        return getattr(module, kind)(run, *parts)

    return Service(name, make, asks, needs=needs)
