"""Pairs this computer with a device, and sends it signed apps over the LAN."""

import base64
import hashlib
import http.client
import json
import socket
import ssl
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tabclaw import signing
from tabclaw.errors import UserError
from tabclaw.link import Link, LinkError
from tabclaw.packing import MAIN, App

FORMAT = 2  # In version 1 a device had no `pin`.
TIMEOUT_S = 60
MAX_SIGNED_BYTES = 192 * 1024  # As on the device.
_LISTEN_WITHIN_S = 10
_MAX_REPLY_BYTES = 16 * 1024


class _PinnedConnection(http.client.HTTPSConnection):
    """Sends nothing unless the server proves that it has the key that was learned over USB.

    The key takes the place of an authority and a name, so the device's address may change.
    """

    def __init__(self, host: str, pin: str) -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        super().__init__(host, timeout=TIMEOUT_S, context=context)
        self._pin = pin

    def connect(self) -> None:
        super().connect()
        shown = self.sock.getpeercert(binary_form=True)
        if not shown or _pin(x509.load_der_x509_certificate(shown)) != self._pin:
            raise UserError(
                f"What answers at {self.host} does not have the paired device's key, so nothing "
                "was sent. If the device was reset, connect it by USB and run tabclaw app pair. "
                "If not, something else has its address."
            )


def key_path() -> Path:
    return signing.config_home() / "apps.pem"


def package(key: Path, app: App, mac: str = "") -> bytes:
    fields = {"name": app.name, "issued": time.time_ns() // 10**6, "device": mac}
    if len(app.files) > 1:
        fields["archive"] = base64.b64encode(app.package()).decode()
    else:
        fields["source"] = app.files[MAIN].decode()
    data = signing.sign(signing.private_key(key), "apps", fields)
    if len(data) > MAX_SIGNED_BYTES:
        limit = f"A signed push holds {MAX_SIGNED_BYTES:,} bytes"
        raise UserError(f"{limit}, and {app.name} takes {len(data):,}. Use its .tabapp.")
    return data


def pair(link: Link) -> dict[str, str]:
    """Over USB, which is the owner's consent. Returns the device's `mac` and `url`."""
    if link.request("wifi_status")["state"] != "online":
        raise UserError("The device is not on Wi-Fi. Run tabclaw setup first.")
    devices, mac = _paired(), link.request("hello")["mac"]
    if not key_path().exists():
        signing.generate(key_path())
    key, name = signing.encoded(signing.public_key(key_path())), socket.gethostname()
    link.request("keys", op="trust", key=key, purpose="apps", name=name)
    link.request("channel_config", name="web", enabled=True)
    deadline = time.monotonic() + _LISTEN_WITHIN_S
    while not (url := link.request("channels")["lan"]):
        if time.monotonic() > deadline:
            raise UserError("The device's server did not start. Settings > Channels says why.")
        time.sleep(0.05)
    token = link.request("pairing", op="token", channel="web", name=name)["token"]
    authority = x509.load_pem_x509_certificate(link.request("certificate")["pem"].encode())
    device = {"url": url, "token": token, "pin": _pin(authority)}
    record = {"version": FORMAT, "devices": devices | {mac: device}}
    signing.write_private(_devices_path(), json.dumps(record, indent=1).encode(), replace=True)
    return {"mac": mac, "url": url}


def push(app: App, where: str) -> dict[str, Any]:
    """`where` is an address, a MAC address, or empty for the only paired device."""
    mac, url, device = _choose(where)
    if "pin" not in device:
        raise UserError("The device now uses HTTPS. Connect it by USB, and run tabclaw app pair.")
    try:
        address = urlsplit(url)
        connection = _PinnedConnection(address.netloc, device["pin"])
    except (ValueError, http.client.InvalidURL):
        raise UserError(f"{where} is not an address, such as https://192.168.1.40.") from None
    data = package(key_path(), app, mac)
    try:
        headers = {"Authorization": "Bearer " + device["token"], "Content-Type": "application/json"}
        connection.request("POST", "/api/push", data, headers)
        response = connection.getresponse()
        reply = dict(json.loads(response.read(_MAX_REPLY_BYTES)))
    except (OSError, http.client.HTTPException) as error:
        raise LinkError(
            f"No device answers at {url} ({error}). Has its address changed?"
        ) from error
    except (ValueError, TypeError):
        raise LinkError(f"What answers at {url} does not run tabclaw.") from None
    finally:
        connection.close()
    if response.status == http.HTTPStatus.UNAUTHORIZED:
        raise UserError("The device no longer knows this computer. Run tabclaw app pair.")
    if response.status != http.HTTPStatus.OK:
        raise UserError(str(reply.get("detail", f"The device answered HTTP {response.status}.")))
    return reply


def _pin(certificate: x509.Certificate) -> str:
    key = certificate.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return hashlib.sha256(key).hexdigest()


def _choose(where: str) -> tuple[str, str, dict[str, str]]:
    devices = _paired()
    if not devices:
        raise UserError("No device is paired. Connect it by USB, and run tabclaw app pair.")
    url = "https://" + where.rpartition("://")[2].rstrip("/")
    for mac, device in devices.items():
        if where.lower() == mac or url == device["url"]:
            return mac, device["url"], device
    if len(devices) > 1:
        known = ", ".join(f"{mac} ({device['url']})" for mac, device in devices.items())
        raise UserError(f"Name a paired device after --lan, or pair a moved one again: {known}")
    ((mac, device),) = devices.items()
    return mac, url if where else device["url"], device


def _devices_path() -> Path:
    return signing.config_home() / "devices.json"


def _paired() -> dict[str, dict[str, str]]:
    try:
        return dict(json.loads(_devices_path().read_bytes())["devices"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{_devices_path()} is damaged. Delete it, and pair again.") from None
