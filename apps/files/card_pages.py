"""How a page keeps up with a card that can be pulled, or changed for another."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system.errors import Failure, HardwareError
from system.events import CARD
from ui import states

if TYPE_CHECKING:
    from system.card import Card
    from ui.page import Page

LOOK_MS = 1500


def wait_for_card(page: "Page", card: "Card", redraw: Callable[[], object]) -> None:
    """For a page that stays when the card goes. Only asking the slot shows that one is back."""
    page.after((CARD,), redraw)
    page.every(LOOK_MS, lambda: card.state == "absent" and page.is_in_front and card.check())


def leave_with_card(page: "Page") -> None:
    """For a page about one file or folder. On another card, its name may be another file's."""
    page.after((CARD,), page.close)


def work(
    page: "Page",
    card: "Card",
    job: Callable[[], Awaitable[object]],
    on_error: Callable[[Failure], object] | None = None,
) -> None:
    """Runs `job()`, unless the page leaves with its card. A failure is by default a banner."""

    def fail(error: Failure) -> None:
        if page.is_open:
            on_error(error) if on_error else page.complain(error.message)

    async def run() -> None:
        card.check()
        try:
            if page.is_open:
                await job()
        except HardwareError as error:
            fail(error)
        except MemoryError:
            fail(states.no_memory())

    page.spawn(run)
