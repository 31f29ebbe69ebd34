"""The example apps, which the image carries for a new device."""

import io

import deflate
import example_apps

from system import files


def give(folder: str) -> None:
    """Makes the folder with all of them in it or, after a power cut, does not make it."""
    draft = files.temporary(folder)
    files.remove_tree(draft)
    stream = deflate.DeflateIO(io.BytesIO(example_apps.PACKED), deflate.RAW, 15)
    for path, size in example_apps.SIZES:
        files.make_folders(f"{draft}/{path}".rpartition("/")[0])
        with open(f"{draft}/{path}", "wb") as file:
            file.write(stream.read(size))
    files.replace(draft, folder)
