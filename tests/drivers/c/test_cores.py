"""The drivers' portable C, without the interpreter: each core/NAME.c has a test_NAME.c here."""

import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tabclaw.paths import TREE
from tabclaw.sim import sources
from tabclaw.sim.build import target_flags

HERE = Path(__file__).parent
CORES = {source.stem: source for source in sorted(TREE.glob("drivers/*/core/*.c"))}
ALSO_LINKED = {"camera": ["picture"], "pack": ["font"]}
FLAGS = "-std=c11 -g1 -funsigned-char -Wall -Wextra -Werror"
SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
MBEDTLS_SOURCES = (
    "asn1parse asn1write bignum bignum_core constant_time ecdsa ecp ecp_curves md oid "
    "pk pk_ecc pk_wrap pkparse platform_util sha256"
)
MBEDTLS_WRITERS = (
    " aes ctr_drbg entropy entropy_poll pkwrite sha1 x509 x509_create x509_crt x509write "
    "x509write_crt"
)


def run(*command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        pytest.fail(result.stderr, pytrace=False)


def write_vectors(folder):
    message = b"An update's manifest"
    vectors = {"message": message}
    for prefix, curve in (("", ec.SECP256R1), ("other_", ec.SECP256R1), ("p384_", ec.SECP384R1)):
        key = ec.generate_private_key(curve())
        vectors[prefix + "signature"] = key.sign(message, ec.ECDSA(hashes.SHA256()))
        vectors[prefix + "key"] = key.public_key().public_bytes(
            Encoding.DER, PublicFormat.SubjectPublicKeyInfo
        )
    (folder / "vectors.h").write_text(
        "".join(
            f"const uint8_t {name}[] = {{{', '.join(map(str, data))}}};\n"
            for name, data in vectors.items()
        )
    )


def with_mbedtls(folder, target, writes=False):
    """Compiles it, and gives the arguments that use it."""
    mbedtls = sources.micropython() / "lib/mbedtls"
    headers = [f"-I{mbedtls}/include", f"-I{HERE}", '-DMBEDTLS_CONFIG_FILE="mbedtls_for_tests.h"']
    headers += ["-DWRITES_CERTIFICATES"] * writes
    names = (MBEDTLS_SOURCES + MBEDTLS_WRITERS * writes).split()
    files = [mbedtls / f"library/{name}.c" for name in names]
    run("gcc", *target, *headers, "-w", "-c", *files, folder=folder)
    return [*headers, *folder.glob("*.o")]


@pytest.mark.parametrize("name", CORES)
def test_a_core_passes_its_own_tests_under_the_sanitizers(name, tmp_path):
    target = target_flags().split()
    inputs = [
        HERE / f"test_{name}.c",
        *(CORES[each] for each in (name, *ALSO_LINKED.get(name, ()))),
    ]
    if name == "signature":
        write_vectors(tmp_path)
        inputs += with_mbedtls(tmp_path, target)
    elif name == "certificate":
        inputs += with_mbedtls(tmp_path, target, writes=True)
    flags = [*target, *FLAGS.split(), *SANITIZE.split(), f"-I{TREE}/drivers", "-I."]
    run("gcc", *flags, *inputs, "-o", "test", folder=tmp_path)
    run("./test", folder=tmp_path)
