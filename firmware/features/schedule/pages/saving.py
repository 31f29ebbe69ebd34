"""Changes a job for a page, which shows why if that is refused."""

from typing import TYPE_CHECKING, Any, Callable

from system.errors import Failure, explain

if TYPE_CHECKING:
    from ui.page import Page


def attempt(page: "Page", change: Callable[..., Any], *arguments: Any, **more: Any) -> bool:
    try:
        change(*arguments, **more)
    except (Failure, OSError) as error:
        page.complain(explain(error).message)
        return False
    page.shell.banners.clear(page)
    return True
