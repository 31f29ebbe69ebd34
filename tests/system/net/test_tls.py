"""Who is believed, and what the owner is told about the rest."""

import datetime
import ssl
import zlib

import certifi
import pytest
import trustme
from cryptography import x509

from tabclaw.generate import roots

OWNER, STRANGER = trustme.CA(), trustme.CA()
PEM = OWNER.cert_pem.bytes()
DAY = datetime.timedelta(days=1)


def der(authority):
    return ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode())


@pytest.mark.parametrize(
    "saved",
    [
        PEM,
        b"\xef\xbb\xbf" + PEM.replace(b"\n", b"\r\n"),
        b"\n\nsubject=caf\xe9\n" + STRANGER.cert_pem.bytes() + b"# mine\n" + PEM.rstrip(),
        b"".join(b"  " + line + b" \n" for line in PEM.splitlines()),
        OWNER.private_key_pem.bytes() + PEM,
        der(OWNER),
    ],
    ids=["clean", "BOM and CRLF", "several", "indented", "with its key", "DER"],
)
def test_the_owners_ca_as_people_save_it(fetch, store, serve, saved):
    store("/flash/ca.pem", saved)
    server = serve(tls=OWNER.create_child_ca().issue_cert("127.0.0.1"))

    assert [each.get("body", each) for each in fetch(server.origin, server.origin)] == ["ok"] * 2
    assert (server.connections, server.handshakes) == (1, 1)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (b"", "holds no certificate"),
        (PEM.decode().encode("utf-16"), "saved as UTF-8"),
        (PEM + PEM[:300], "certificate 2 cannot be read"),
        (PEM[:100] + PEM[165:], "certificate 1 cannot be read"),
        (der(OWNER)[:-9], "certificate 1 cannot be read"),
        (PEM * 100, "larger than 64 KB"),
    ],
    ids=["empty", "UTF-16", "cut", "line missing", "cut DER", "huge"],
)
def test_a_broken_ca_file_is_named(fetch, store, serve, saved, words):
    store("/flash/ca.pem", saved)

    (result,) = fetch(serve(tls=OWNER.issue_cert("127.0.0.1")).origin)

    assert result["error"] == "certificate"
    assert "/flash/ca.pem" in result["message"] and words in result["message"]


def test_a_bad_certificate_is_refused_before_a_byte_is_sent(fetch, store, serve):
    now = datetime.datetime.now(datetime.UTC)
    refused = {
        "is not trusted": STRANGER.issue_cert("127.0.0.1"),
        "is for another name": OWNER.issue_cert("other.test"),
        "has expired": OWNER.issue_cert("127.0.0.1", not_after=now - DAY),
        "is not valid yet": OWNER.issue_cert("127.0.0.1", not_before=now + DAY),
    }
    store("/flash/ca.pem", PEM)
    servers = [serve(tls=certificate) for certificate in refused.values()]

    results = fetch(*[server.origin for server in servers])

    for words, result, server in zip(refused, results, servers):
        assert result["error"] == "certificate" and words in result["message"]
        assert not server.requests


def test_the_ca_file_is_followed_without_a_restart(run, serve):
    async def add_then_remove(url, pem):
        import os

        import net_rig

        http = net_rig.client()
        results = [await net_rig.fetch(http, url)]
        with open("/flash/ca.pem", "w") as file:
            file.write(pem)
        results.append(await net_rig.fetch(http, url))
        os.remove("/flash/ca.pem")
        http.close()
        results.append(await net_rig.fetch(http, url))
        return [result.get("error") for result in results]

    server = serve(tls=True)

    assert run(add_then_remove, server.origin, server.ca_pem) == [
        "certificate",
        None,
        "certificate",
    ]


def test_an_unset_clock_stops_https_only(run, serve):
    async def ask(urls):
        import net_rig

        http = net_rig.client()
        http.clock.is_set = False
        return await net_rig.fetch_each(http, urls)

    secure = serve(tls=True)
    refused, plain = run(ask, [secure.origin, serve().origin])

    assert refused["error"] == "clock" and "clock is not set" in refused["message"]
    assert secure.connections == 0
    assert plain["body"] == "ok"


def test_https_to_a_plain_server_says_so(fetch, serve):
    class Plain(type(serve())):
        def serve(self, connection):
            connection.recv(4096)
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            connection.recv(4096)

    (result,) = fetch(f"https://127.0.0.1:{serve(kind=Plain).port}")

    assert result["error"] == "connect" and "must offer HTTPS" in result["message"]


def test_a_bundled_root_is_loaded_when_a_chain_names_it(run, serve):
    async def visit(mark, root, urls):
        import ca_roots
        import net_rig

        ca_roots.NAMES += (mark,)
        ca_roots.ROOTS += (bytes.fromhex(root),)
        results = []
        for each_boot in urls:
            http = net_rig.client()
            results += await net_rig.fetch_each(http, each_boot, "POST", body=b"once")
        return [result.get("error") for result in results]

    public = trustme.CA(organization_name="Public", organization_unit_name="Root")
    namesake = trustme.CA(organization_name="Public", organization_unit_name="Root")
    assert roots.subject_of(der(namesake)) == roots.subject_of(der(public))
    issued = [each.create_child_ca().issue_cert("127.0.0.1") for each in (public, public, namesake)]
    issued[1].cert_chain_pems.append(public.cert_pem)  # Many servers send the root too.
    first, second, forged = (serve(tls=each) for each in issued)
    urls = [[first.origin, second.origin], [forged.origin]]

    errors = run(visit, roots.name_mark(der(public)), roots.anchor(der(public)).hex(), urls)

    assert errors == [None, None, "certificate"]
    assert [server.connections for server in (first, second, forged)] == [2, 1, 2]
    assert [request.body for request in first.requests] == [b"once"]


@pytest.mark.filterwarnings("ignore")  # Some roots have a serial number of zero.
def test_every_root_of_certifi_is_bundled_loads_and_is_found_by_name(micropython):
    def load_each():
        import ca_roots
        import tls

        for root in ca_roots.ROOTS:
            tls.SSLContext(tls.PROTOCOL_TLS_CLIENT).load_verify_locations(root)
        return ca_roots.NAMES, [root.hex() for root in ca_roots.ROOTS], len(ca_roots.COMMON)

    def essence(root):
        hints = (x509.SubjectKeyIdentifier, x509.AuthorityKeyIdentifier, x509.CRLDistributionPoints)
        rules = [each for each in root.extensions if not isinstance(each.value, hints)]
        dates = root.not_valid_before_utc, root.not_valid_after_utc
        return root.subject.public_bytes(), root.public_key(), dates, rules

    expected = x509.load_pem_x509_certificates(certifi.contents().encode())

    marks, bundled, common = micropython(load_each)

    for mark, der_hex, root in zip(marks, bundled, expected, strict=True):
        assert mark == zlib.crc32(root.subject.public_bytes()) >> 2
        assert essence(x509.load_der_x509_certificate(bytes.fromhex(der_hex))) == essence(root)
    assert common == len(roots.COMMON)
