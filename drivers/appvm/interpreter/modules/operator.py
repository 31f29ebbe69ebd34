"""The functions of Python's `operator` that keys and folds use."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def itemgetter(*keys: Any) -> Any:
    return lambda item: item[keys[0]] if len(keys) == 1 else tuple([item[key] for key in keys])


def attrgetter(*names: str) -> Any:
    pick = itemgetter(*range(len(names)))
    return lambda item: pick([getattr(item, name) for name in names])


def __getattr__(name: str) -> Any:
    names = "add sub mul truediv floordiv mod pow and_ or_ xor lt le eq ne ge gt"
    for known, sign in zip(names.split(), "+ - * / // % ** & | ^ < <= == != >= >".split()):  # noqa: SIM905
        if name == known:
            return eval(f"lambda a, b: a {sign} b")
    raise AttributeError(name)
