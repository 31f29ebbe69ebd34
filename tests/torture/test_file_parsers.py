"""Damaged files and frames lose nothing that was whole, and pass for nothing that they are not."""

import json
import ssl

import certifi

from tabclaw import signing
from tests.harness.feed import new_key


def test_memory_entries(fuzz):
    def parse(inputs):
        from memory import entries
        from memory.search.terms import terms

        def holds(data):
            texts = entries.texts(data)
            words = [word for text in texts for word in terms(text)]
            again = entries.texts("\n".join([entries.render(text) for text in texts]).encode())
            is_stable = words == [word for text in again for word in terms(text)]
            return b"".join(entries.spans(data)) == data and is_stable

        return [holds(bytes.fromhex(data)) for data in inputs]

    for data, holds in fuzz(
        parse, "\ufeff# Cats\r\n- Miso's naps\n  猫很好\n\n* Café 3\n".encode()
    ):
        assert holds, data


def test_journals(fuzz):
    def read(inputs):
        from system import journal

        def both_ways(data):
            with open("/flash/journal", "wb") as file:
                file.write(data)
            journal.append("/flash/journal", '{"last":1}')
            forward = [journal.parse(line) for line in journal.forward("/flash/journal")]
            backward = [journal.parse(line) for _, line in journal.backward("/flash/journal")]
            forward, backward = ([each for each in all if each] for all in (forward, backward))
            return len(forward) == len(backward) and forward[-1] == backward[0] == {"last": 1}

        return [both_ways(bytes.fromhex(data)) for data in inputs]

    for data, agree in fuzz(read, b'{"role":"user","content":"Hi"}\n{"a":[1]}\n', cost=4):
        assert agree, data


def test_an_apps_header_and_outline(fuzz):
    def parse(inputs):
        from apps.runtime.library import AppInfo
        from firmware.features.app_making import reading
        from system import jsontext

        def outcome(data):
            info = AppInfo("a", data)
            outline = reading.read(data, "outline", {})
            return jsontext.dumps([info.title, info.color, outline]).encode().hex()

        return [outcome(bytes.fromhex(data)) for data in inputs]

    source = b'# title: A\n# color: #102030\n# permissions: agent\nimport claw\nb = ui.label("""\n'
    source += b'""")\n@c\ndef d():\n\tpass\nclaw.run()\n'
    for data, digits in fuzz(parse, source, cost=2):
        title, color, _ = json.loads(bytes.fromhex(digits).decode())
        assert title and 0 <= color <= 0xFFFFFF, data


def test_signed_documents(fuzz, micropython):
    def trust(key):
        from system import files, signed

        files.make_folders("/flash/system")
        signed.trust(key, "apps", "Test")

    def verify(inputs):
        from system import signed
        from system.errors import Failure

        def payload(data):
            try:
                return signed.verified(data, "apps", "It")[0]
            except Failure:
                return None

        return [payload(bytes.fromhex(data)) for data in inputs]

    key, fields = new_key(), {"name": "tally", "source": "print(1)"}
    micropython(trust, signing.encoded(key.public_key()))
    results = fuzz(verify, signing.sign(key, "apps", fields), cost=4)
    assert results[0][1] == fields
    assert all(payload in (None, fields) for _, payload in results)


def test_modbus_replies(fuzz):
    def find(inputs):
        import _rs485

        from drivers.rs485 import modbus

        request = modbus.request(1, "read_holding_registers", 0, 1, [])
        found = [_rs485.find_reply(request, memoryview(bytes.fromhex(data))) for data in inputs]
        return [reply and reply.hex() for reply in found]

    replies = bytes.fromhex("0103020007f986"), bytes.fromhex("018302c0f1")
    for data, found in fuzz(find, *replies):
        whole = [reply for reply in replies if reply in data]
        assert not whole or found == min(whole, key=data.index).hex(), data
        assert not found or bytes.fromhex(found) in data, data


def test_a_servers_certificate(fuzz):
    def verdicts(inputs):
        from system.net.trust import Trust

        return [Trust()._note_issuer(memoryview(bytes.fromhex(data)), 0) for data in inputs]

    root = ssl.create_default_context(cafile=certifi.where()).get_ca_certs(binary_form=True)[0]
    assert {verdict for _, verdict in fuzz(verdicts, root, b"", cost=4)} == {0}
