"""What the folder of an app may hold, and the digests that tie a run and its grants to that."""

from system import folders, text
from system.errors import Failure

MAIN = "main.py"
MAX_SOURCE_BYTES = 64 * 1024
MAX_FILES = 64
MAX_FOLDER_BYTES = 512 * 1024
MAX_PATH_BYTES = 100
MAX_DEPTH = 4


def check_path(path: str) -> None:
    parts = path.split("/")
    is_plain = all(part and not folders.is_hidden(part) for part in parts)
    is_plain = is_plain and min(path) >= " " and "\\" not in path
    if not is_plain or len(parts) > MAX_DEPTH or len(path.encode()) > MAX_PATH_BYTES:
        raise Failure(
            "bad_path",
            f"“{text.one_line(path, 80)}” cannot be a file of an app. Give a path such as "
            f"data/words.txt: not hidden, and of at most {MAX_PATH_BYTES} bytes and "
            f"{MAX_DEPTH} levels.",
        )


def check_fits(sizes: list[tuple[str, int]]) -> None:
    """Raises unless an app may have files of these paths and sizes."""
    if len(sizes) > MAX_FILES or sum([size for _, size in sizes]) > MAX_FOLDER_BYTES:
        limits = f"{MAX_FILES} files and {MAX_FOLDER_BYTES} bytes"
        raise Failure("too_large", f"an app has at most {limits}.")
    paths = [path for path, _ in sizes]
    for path, size in sizes:
        check_path(path)
        if path.endswith(".py") and size > MAX_SOURCE_BYTES:
            raise Failure("too_large", f"{path} is over {MAX_SOURCE_BYTES} bytes. Split it.")
        while path := path.rpartition("/")[0]:
            if path in paths:
                raise Failure("bad_path", f"{path} would be both a file and a folder.")
    if MAIN not in paths:
        raise Failure("no_main", f"an app's folder needs a {MAIN}.")


def identity(source: bytes, digests: dict[str, bytes]) -> bytes:
    """The main file, and then a line for each other. It begins with the app's header."""
    others = sorted([path for path in digests if path != MAIN])
    # No UTF-8 holds this byte, so no source that runs can pass for another's list of files.
    return source + b"".join([b"\n\xff" + digests[path] + path.encode() for path in others])
