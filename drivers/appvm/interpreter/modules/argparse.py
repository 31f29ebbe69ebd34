"""Python's `argparse`: options, positional arguments and subcommands, with a plainer help."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ArgumentTypeError = ValueError
RawDescriptionHelpFormatter = RawTextHelpFormatter = ArgumentDefaultsHelpFormatter = None
_COUNTS: dict[Any, Any] = {"?": (0, 1), "*": (0, 999), "+": (1, 999)}
_SWITCHES = {"store_true": False, "store_false": True, "store_const": None, "count": None}


class Namespace:
    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)


class _Argument:
    def __init__(self, names: Any, options: dict[str, Any]) -> None:
        self.names = names
        self.get: Any = options.get
        self.is_option = names[0].startswith("-")
        long = ([name for name in names if name.startswith("--")] or names)[0]
        self.dest = self.get("dest") or (
            long.lstrip("-").replace("-", "_") if self.is_option else long
        )
        self.action = self.get("action", "store")
        count = self.get("nargs", 0 if self.action in _SWITCHES or self.action == "version" else 1)
        self.least, self.most = _COUNTS.get(count, (count, count))
        self.is_list = self.get("nargs", "?") != "?"

    def converted(self, word: str) -> Any:
        try:
            value = self.get("type", str)(word)
        except (ValueError, TypeError) as error:
            raise ValueError(f"argument {self.names[-1]}: invalid value: {word!r} ({error})")
        if value not in self.get("choices", [value]):
            known = ", ".join(map(str, self.get("choices")))
            raise ValueError(
                f"argument {self.names[-1]}: invalid choice: {word!r} (choose from {known})"
            )
        return value

    def store(self, words: list[str], values: dict[str, Any]) -> None:
        if len(words) < self.least:
            raise ValueError(f"argument {self.names[-1]}: expected {self.least} argument(s)")
        if self.action == "version":
            print(self.get("version"))
            sys.exit(0)
        value: Any = [self.converted(word) for word in words]
        if not self.is_list:
            value = value[0] if value else self.get("const")
        if self.action == "count":
            value = (values[self.dest] or 0) + 1
        elif self.action in ("append", "extend"):
            value = (values[self.dest] or []) + ([value] if self.action == "append" else value)
        elif self.action in ("store_true", "store_false"):
            value = self.action == "store_true"
        values[self.dest] = value


class ArgumentParser:
    def __init__(self, prog: str = "", description: str = "", **options: Any) -> None:
        self.prog = prog or sys.argv[0].rpartition("/")[2]
        self._about = description or options.get("help", "")
        self._arguments: list[_Argument] = []
        self._defaults: dict[str, Any] = {}
        self._commands: dict[str, ArgumentParser] = {}
        self._command: dict[str, Any] = {}
        for parent in options.get("parents", ()):
            self._arguments += parent._arguments

    def add_argument(self, *names: str, **options: Any) -> None:
        self._arguments.append(_Argument(names, options))

    def add_argument_group(self, *_: Any, **__: Any) -> Any:
        return self

    add_mutually_exclusive_group = add_argument_group

    def add_subparsers(self, **options: Any) -> Any:
        self._command = options
        return self

    def add_parser(self, name: str, aliases: Any = (), **options: Any) -> Any:
        parser = ArgumentParser(f"{self.prog} {name}", **options)
        for each in [name] + list(aliases):
            self._commands[each] = parser
        return parser

    def set_defaults(self, **values: Any) -> None:
        self._defaults.update(values)

    def print_help(self, file: Any = None) -> None:
        print(f"usage: {self.prog} [options] ...\n{self._about}")
        for each in self._arguments:
            print(f"  {', '.join(each.names)}  {each.get('help', '')}")
        for name, parser in self._commands.items():
            print(f"  {name}  {parser._about}")

    print_usage = print_help

    def error(self, message: str) -> None:
        self.print_help()
        print(f"{self.prog}: error: {message}")
        sys.exit(2)

    def parse_args(self, args: Any = None) -> Any:
        values: dict[str, Any] = {}
        for each in reversed(self._arguments):
            value = each.get("default", _SWITCHES.get(each.action))
            values[each.dest] = each.get("type", str)(value) if isinstance(value, str) else value
        values.update(self._defaults)
        try:
            self._parse(list(sys.argv[1:] if args is None else args), values)
        except ValueError as error:
            self.error(str(error))
        return Namespace(**values)

    def _parse(self, words: list[str], values: dict[str, Any]) -> None:
        places = [each for each in self._arguments if not each.is_option]
        missing = [each for each in self._arguments if each.get("required")]
        plain: list[str] = []
        command = None
        while words and not command:
            word = words.pop(0)
            if word == "--":
                plain, words = plain + words, []
            elif _is_option(word):
                option = self._take_option(word, words, values)
                missing = [each for each in missing if each is not option]
            elif word in self._commands and len(plain) >= len(places):
                command = word
            else:
                plain.append(word)
        for at, place in enumerate(places):
            spare = len(plain) - sum([later.least for later in places[at + 1 :]])
            count = min(place.most, max(place.least, spare))
            if len(plain) < place.least:
                missing.append(place)
            elif count or (place.is_list and values[place.dest] is None):
                place.store(plain[:count], values)
            plain = plain[count:]
        names = [each.names[-1] for each in missing]
        if plain:
            raise ValueError("unrecognized arguments: " + " ".join(plain))
        if names or (self._command.get("required") and not command):
            raise ValueError(
                "the following arguments are required: " + (", ".join(names) or "command")
            )
        if "dest" in self._command:
            values[self._command["dest"]] = command
        if command:
            values.update(self._commands[command].parse_args(words).__dict__)

    def _take_option(self, word: str, words: list[str], values: dict[str, Any]) -> _Argument:
        name, is_joined, rest = word.partition("=")
        known = {name: each for each in self._arguments for name in each.names}
        if name not in known and name in ("-h", "--help"):
            self.print_help()
            sys.exit(0)
        if name not in known and word[:2] in known:  # As in -n5, or -vv.
            name, is_joined, rest = word[:2], "=", word[2:]
        if name not in known:
            raise ValueError("unrecognized arguments: " + word)
        option = known[name]
        if is_joined and not option.most:
            words.insert(0, "-" + rest)
        taken = [rest] if is_joined and option.most else []
        while not is_joined and len(taken) < option.most and words and not _is_option(words[0]):
            taken.append(words.pop(0))
        option.store(taken, values)
        return option


def FileType(mode: str = "r", **_: Any) -> Any:
    return lambda name: sys.stdin if name == "-" else open(name, mode)


def _is_option(word: str) -> bool:
    return (
        word.startswith("-")
        and word[1:2] not in "0123456789."
        and " " not in word.partition("=")[0]
    )
