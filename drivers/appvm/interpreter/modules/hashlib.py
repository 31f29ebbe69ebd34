"""Python's `hashlib`: SHA-256 from MicroPython, and MD5 and SHA-1, which are slow."""

import struct

import uhashlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WORD = 0xFFFFFFFF
_MD5_SHIFTS = b"\x07\x0c\x11\x16\x05\x09\x0e\x14\x04\x0b\x10\x17\x06\x0a\x0f\x15"
# The first 32 bits of the sines of 1 to 64, which a float here cannot give.
_MD5_SINES = bytes.fromhex(
    "d76aa478e8c7b756242070dbc1bdceeef57c0faf4787c62aa8304613fd469501698098d88b44f7afffff5bb1"
    "895cd7be6b901122fd987193a679438e49b40821f61e2562c040b340265e5a51e9b6c7aad62f105d02441453"
    "d8a1e681e7d3fbc821e1cde6c33707d6f4d50d87455a14eda9e3e905fcefa3f8676f02d98d2a4c8afffa3942"
    "8771f6816d9d6122fde5380ca4beea444bdecfa9f6bb4b60bebfbc70289b7ec6eaa127fad4ef308504881d05"
    "d9d4d039e6db99e51fa27cf8c4ac5665f4292244432aff97ab9423a7fc93a039655b59c38f0ccc92ffeff47d"
    "85845dd16fa87e4ffe2ce6e0a30143144e0811a1f7537e82bd3af2352ad7d2bbeb86d391"
)


class sha256:
    """It takes no more data once it has given its digest."""

    digest_size, block_size = 32, 64

    def __init__(self, data: bytes = b"", **_: Any) -> None:
        self._hash, self._digest = uhashlib.sha256(data), b""

    def update(self, data: bytes) -> None:
        self._hash.update(data)

    def digest(self) -> bytes:
        self._digest = self._digest or self._hash.digest()
        return self._digest

    def hexdigest(self) -> str:
        return self.digest().hex()


class sha1(sha256):
    digest_size, _order = 20, ">"

    def __init__(self, data: bytes = b"", **_: Any) -> None:
        first = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0]
        self._state, self._rest, self._size = first[: self.digest_size // 4], b"", 0
        self.update(data)

    def update(self, data: bytes) -> None:
        self._size += len(data)
        data = self._rest + data
        self._state, self._rest = self._after(data), data[len(data) // 64 * 64 :]

    def digest(self) -> bytes:
        size = struct.pack(self._order + "Q", 8 * self._size)
        state = self._after(self._rest + b"\x80" + bytes((55 - self._size) % 64) + size)
        return struct.pack(self._order + "I" * len(state), *state)

    def _after(self, data: bytes) -> list[int]:
        state = self._state
        for at in range(0, len(data) - 63, 64):
            mixed = self._mixed(state, list(struct.unpack_from(self._order + "16I", data, at)))
            state = [(old + new) & _WORD for old, new in zip(state, mixed)]
        return state

    def _mixed(self, state: list[int], words: list[int]) -> Any:
        a, b, c, d, e = state
        for i in range(80):
            if i >= 16:
                words.append(
                    _turned(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1)
                )
            part = i // 20
            bits = b ^ c ^ d if part % 2 else b & c | b & d | c & d if part else d ^ b & (c ^ d)
            bits += (0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6)[part] + e + words[i]
            a, b, c, d, e = (_turned(a, 5) + bits) & _WORD, a, _turned(b, 30), c, d
        return a, b, c, d, e


class md5(sha1):
    digest_size, _order = 16, "<"

    def _mixed(self, state: list[int], words: list[int]) -> Any:
        a, b, c, d = state
        for i, sine in enumerate(struct.unpack(">64I", _MD5_SINES)):
            part = i // 16
            bits = (d ^ b & (c ^ d), c ^ d & (b ^ c), b ^ c ^ d, c ^ (b | d ^ _WORD))[part]
            bits += a + sine + words[(i, 5 * i + 1, 3 * i + 5, 7 * i)[part] % 16]
            turned = _turned(bits & _WORD, _MD5_SHIFTS[4 * part + i % 4])
            a, b, c, d = d, (b + turned) & _WORD, b, c
        return a, b, c, d


def new(name: str, data: bytes = b"") -> Any:
    for kind in (md5, sha1, sha256):
        if kind.__name__ == name.lower():
            return kind(data)
    raise ValueError("there are only md5, sha1 and sha256")


def _turned(word: int, bits: int) -> int:
    return (word << bits | word >> 32 - bits) & _WORD
