"""The LAN server's TLS: its certificate, plain HTTP, and connections that are kept."""

import base64
import datetime
import hashlib
import http.client
import ipaddress
import json
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tabclaw.paths import TREE
from tests.harness.device import TIMEOUT_S
from tests.harness.lan import Lan

SAMPLE = json.loads((TREE / "tests/formats/certificate-1.json").read_text())


def served(lan):
    with lan.connect() as client:
        return client.getpeercert(binary_form=True)


def shake_hands(record, authority, name):
    """OpenSSL at both ends, with the key and the server's certificate of `record`."""
    Path("server.pem").write_bytes(record)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain("server.pem")
    client = ssl.create_default_context(cadata=authority)
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    near, far = client.wrap_bio(down, up, server_hostname=name), server.wrap_bio(up, down, True)
    for end in (near, far):
        with pytest.raises(ssl.SSLWantReadError):
            end.do_handshake()
    near.do_handshake()


def as_pem(key, certificate):
    pem = serialization.Encoding.PEM
    form = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return key.private_bytes(pem, *form) + certificate.public_bytes(pem)


def test_the_screen_shows_the_fingerprint_of_what_is_served(device, screen, lan, kit):
    certificate = served(lan)
    device.power_cycle()
    Lan(device, "mcp")
    assert served(lan) == certificate

    def shows_fingerprint():
        shown = ["".join(text.split()) for text in screen.texts(all=True)]
        return hashlib.sha256(certificate).hexdigest() in shown

    screen.open("Settings")
    screen.scroll_to("Channels")
    screen.tap("Channels")
    for targets in (["Web UI"], ["Pair", "Me"], ["back", "A desktop agent"]):
        for target in targets:
            screen.tap(target)
        device.wait_for(shows_fingerprint)
        assert screen.findings() == []
    assert screen.shows(lan.url + "/tabclaw.pem")
    kit("certificate")
    assert lan.request("GET", "/tabclaw.pem", paired=False).body == Path("tabclaw.pem").read_bytes()


def test_a_new_address_keeps_the_key_which_vouches_only_for_local_names(
    micropython, tmp_path, monkeypatch
):
    async def script():
        import binascii

        from channels.lan.certificate import FILE, Certificate
        from system import files

        files.make_folders("/flash/system")
        seen = []
        for address in ("192.168.1.20", "", "192.168.1.20", "10.0.0.7"):
            certificate = Certificate(lambda address=address: address)  # As after a restart.
            seen.append((await certificate.fingerprint(), await certificate.authority()))
        record = FILE.load()
        with open(FILE.path) as file:
            assert record["key"] not in file.read()
        return seen, [binascii.a2b_base64(record[name]).hex() for name in ("key", "server")]

    monkeypatch.chdir(tmp_path)
    seen, (key, server) = micropython(script)
    assert seen[0] == seen[1] == seen[2] and seen[3][0] != seen[0][0]
    authority = seen[0][1]
    assert seen[3][1] == authority
    key = serialization.load_der_private_key(bytes.fromhex(key), None)
    server = x509.load_der_x509_certificate(bytes.fromhex(server))
    assert isinstance(key.curve, ec.SECP256R1)
    for name in ("10.0.0.7", "tabclaw.local"):
        shake_hands(as_pem(key, server), authority, name)
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        shake_hands(as_pem(key, server), authority, "192.168.1.20")

    for name in (x509.DNSName("bank.example"), x509.IPAddress(ipaddress.ip_address("192.0.2.1"))):
        start = server.not_valid_before_utc
        end = start + datetime.timedelta(days=36500)
        other = x509.CertificateBuilder(
            server.issuer, server.subject, key.public_key(), 1, start, end
        )
        for each in server.extensions:
            is_names = isinstance(each.value, x509.SubjectAlternativeName)
            value = x509.SubjectAlternativeName([name]) if is_names else each.value
            other = other.add_extension(value, each.critical)
        with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree"):
            shake_hands(as_pem(key, other.sign(key, hashes.SHA256())), authority, str(name.value))


def test_the_stored_format_opens(micropython):
    async def script(sample):
        import json

        from channels.lan.certificate import FILE, Certificate
        from system import device_key, files

        files.make_folders("/flash/system")
        # A box opens only on the device that sealed it, so this one gets a key of its own.
        sample["sealed"]["box"] = device_key.seal(b'[[["key"], "AA=="]]', FILE.path)
        files.write_atomic(FILE.path, json.dumps(sample).encode())
        certificate = Certificate(lambda: sample["address"])
        return await certificate.fingerprint(), await certificate.authority()

    fingerprint, authority = micropython(script, SAMPLE)
    assert fingerprint == hashlib.sha256(base64.b64decode(SAMPLE["server"])).hexdigest()
    assert ssl.PEM_cert_to_DER_cert(authority) == base64.b64decode(SAMPLE["authority"])


def test_plain_http_only_redirects(device, lan):
    def plain(method, path, body=None, **headers):
        port = device.hardware.ports.of(80)
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_S)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.headers["Location"], response.read()

    assert plain("GET", "/") == (307, lan.url + "/", b"")
    assert plain("GET", "/setup?a=b", Host="other.example") == (307, lan.url + "/setup", b"")
    code = device.request("pairing", op="code")["code"]
    for status, location, body in (
        plain("GET", "/api/config", Authorization="Bearer " + lan.token),
        plain("POST", "/pair", json.dumps({"code": code})),
    ):
        assert (status, location, json.loads(body)["err"]) == (403, None, "https_required")
        assert lan.url in json.loads(body)["detail"]
    assert "token" in lan.ok("POST", "/pair", {"code": code})


def test_handshakes_that_fail_or_stall_keep_nobody_out(device, lan):
    logged = len(device.log)
    for _ in range(12):  # More than the device has sockets.
        with (
            pytest.raises(ssl.SSLCertVerificationError),
            socket.create_connection(lan.address, TIMEOUT_S) as client,
        ):
            ssl.create_default_context().wrap_socket(client, server_hostname="127.0.0.1")
    stalled = [socket.create_connection(lan.address, TIMEOUT_S) for _ in range(5)]
    stalled[0].sendall(b"GET / HTTP/1.1\r\n\r\n")
    stalled[1].sendall(b"\x16\x03\x01")
    assert lan.ok("GET", "/api/config")["board"] == "sim"
    assert not [line for line in device.log[logged:] if "Traceback" in line]
    for client in stalled:
        client.close()


def test_one_handshake_serves_many_requests_and_each_needs_its_token(lan):
    def get(path, token=lan.token):
        connection.request("GET", path, headers={"Authorization": "Bearer " + token})
        response = connection.getresponse()
        response.read()
        return response.status

    lan.ok("PUT", "/api/files/content?path=/flash/a.bin", bytes(8192))
    connection = http.client.HTTPConnection(*lan.address)
    connection.sock, connection.auto_open = lan.connect(), False
    for path in ("/", "/api/config", "/api/files/content?path=/flash/a.bin") * 20:
        assert get(path) == 200
    assert get("/api/config", "wrong") == 401
    assert connection.sock is None

    # A body that no route read must not be taken for the next request.
    body = b"GET /tabclaw.pem HTTP/1.1\r\n\r\n"
    with lan.connect(b"GET / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(body) + body) as client:
        assert client.makefile("rb").read().count(b"HTTP/1.1 200") == 1


def test_busy_kept_connections_let_another_client_in(lan):
    def keep_busy(client):
        connection = http.client.HTTPSConnection(*lan.address, timeout=TIMEOUT_S, context=lan.tls)
        connection.sock = client
        while not answers:
            try:
                connection.request("GET", "/tabclaw.pem")
                connection.getresponse().read()
            except OSError:  # This thread was slow, and its idle connection was closed.
                break
        connection.close()

    answers = []
    with ThreadPoolExecutor(4) as threads:
        busy = [threads.submit(keep_busy, lan.connect()) for _ in range(4)]
        try:
            assert lan.ok("GET", "/api/config")["board"] == "sim"
        finally:
            answers.append(True)
    for each in busy:
        each.result()
