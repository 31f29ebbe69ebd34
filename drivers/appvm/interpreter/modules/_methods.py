"""Methods that apps use and MicroPython's types lack. vm_methods.c asks for them here."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def find(value: Any, name: str) -> Any:
    if value is dict:  # For its fromkeys, which must take a Counter's keys.
        return lambda kind, keys, value=None: dict((key, value) for key in keys)  # noqa: C402
    for kind, methods in ((str, _Str), (int, _Int), (float, _Float), (list, _List)):
        if isinstance(value, kind):
            return getattr(methods, name, None)
    return getattr(_Array, name, None) if isinstance(value, array) else None


def stepped(value: Any, part: slice) -> Any:
    items = list(value)[part]
    return "".join(items) if isinstance(value, str) else tuple(items)


def split(method: Any, text: Any, sep: Any = None, maxsplit: int = -1) -> Any:
    return method(text, sep, maxsplit)


def repeated(items: Any, times: int) -> Any:
    result = items[:0]
    type(items).extend(result, bytes(items) * times)
    return result


class _Array:
    tolist: Any = staticmethod(list)
    tobytes = staticmethod(bytes)
    frombytes = staticmethod(array.extend)

    @staticmethod
    def extend(items: Any, more: Any) -> None:
        for value in list(more):
            items.append(value)

    @staticmethod
    def pop(items: Any, index: int = -1) -> Any:
        value, index = items[index], index % len(items)
        items[index : index + 1] = items[:0]
        return value


class _Str:
    casefold = staticmethod(str.lower)

    @staticmethod
    def format(text: str, *values: Any, **named: Any) -> str:
        from _format import filled

        return filled(text, values, iter(values), named)

    @staticmethod
    def isascii(text: str) -> bool:
        return len(text) == len(text.encode())

    @staticmethod
    def ljust(text: str, width: int, fill: str = " ") -> str:
        return text + fill * (width - len(text))

    @staticmethod
    def rjust(text: str, width: int, fill: str = " ") -> str:
        return fill * (width - len(text)) + text

    @staticmethod
    def zfill(text: str, width: int) -> str:
        sign = text[:1] if text[:1] in ("+", "-") else ""
        return sign + "0" * (width - len(text)) + text[len(sign) :]

    @staticmethod
    def center(text: str, width: int, fill: str = " ") -> str:
        spare = max(0, width - len(text))
        left = spare // 2 + (spare & width & 1)  # Where Python puts the odd one.
        return fill * left + text + fill * (spare - left)

    @staticmethod
    def capitalize(text: str) -> str:
        return text[:1].upper() + text[1:].lower()

    @staticmethod
    def title(text: str) -> str:
        pairs = zip(" " + text, text)
        return "".join(each.lower() if _is_letter(last) else each.upper() for last, each in pairs)

    @staticmethod
    def isalnum(text: str) -> bool:
        return bool(text) and all(_is_letter(each) or each.isdigit() for each in text)

    @staticmethod
    def removeprefix(text: str, start: str) -> str:
        return text[len(start) :] if text.startswith(start) else text

    @staticmethod
    def removesuffix(text: str, end: str) -> str:
        return text[: len(text) - len(end)] if text.endswith(end) else text

    isnumeric = isdecimal = staticmethod(str.isdigit)


class _Int:
    @staticmethod
    def bit_length(number: int) -> int:
        return len(bin(abs(number))) - 2 if number else 0

    @staticmethod
    def is_integer(number: int) -> bool:
        return True


class _Float:
    @staticmethod
    def is_integer(number: float) -> bool:
        return number % 1 == 0


class _List:
    @staticmethod
    def sort(items: list[Any], *, key: Any = None, reverse: bool = False) -> None:
        """Items with equal keys keep their order, which MicroPython's own sort would lose."""
        if not key:
            list.sort(items, reverse=reverse)
            return
        step = -1 if reverse else 1
        ranked = [(key(item), step * index, item) for index, item in enumerate(items)]
        list.sort(ranked, reverse=reverse)
        items[:] = [entry[2] for entry in ranked]


def _is_letter(character: str) -> bool:
    """MicroPython knows only ASCII's. This adds the Latin, Greek and Cyrillic ones."""
    return character.isalpha() or ("À" <= character <= "ԯ" and character not in "×÷")
