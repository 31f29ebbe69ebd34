"""App packages, sound and hostile, and their way onto a device."""

import io
import warnings
import zipfile

from tabclaw import packing, transfer

UPLOAD = "/flash/tmp/offered.tabapp"


def tides(version="1.0", permissions="http:tides.test", words="High at noon"):
    """The files of an app with a module and data of its own."""
    header = f"# title: Tide table\n# version: {version}\n# icon: chart\n"
    body = "from claw import ui\nfrom table import today\nui.label(today(), name='tide')\n"
    return {
        "main.py": f"{header}# permissions: {permissions}\n{body}".encode(),
        "table.py": b"def today():\n    return open('data/tides.txt').read()\n",
        "data/tides.txt": words.encode(),
    }


def package(name="tides", **changes):
    return packing.App(name, tides(**changes)).package()


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    """Of pairs, each a name or a ZipInfo, and its data. They need not make sense."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members:
            archive.writestr(name, content)
    return data.getvalue()


def write_folder(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def review(device, data, file_name="offered.tabapp", **fields):
    transfer.write(device.link, UPLOAD, data)
    return device.request("app_install", path=UPLOAD, file_name=file_name, **fields)


def install(device, data, file_name="offered.tabapp"):
    """The reply of the step that refused, or else of the install."""
    reply = review(device, data, file_name)
    if reply.get("ok"):
        fields = {"file_name": file_name, "accept": reply["sha256"], "allow": True}
        reply = device.request("app_install", path=UPLOAD, **fields)
    return reply


def app_names(device):
    return [app["name"] for app in device.request("app_list")["apps"]]


def granted(device, name="tides"):
    return device.request("app_permissions", name=name)["granted"]


def stored(device, folder="/flash/apps"):
    """Each file under it, by its path from there."""
    found = transfer.tree(device.link, folder)
    return {inner: transfer.read(device.link, entry["path"]) for inner, entry in found.items()}
