"""The framing of a multipart form that holds some fields and one file."""

import binascii
import os


class Multipart:
    """A request's body is `head`, the file and `tail`, so the file need never be held whole."""

    def __init__(self, fields: dict[str, str], name: str, filename: str, media_type: str) -> None:
        boundary = binascii.hexlify(os.urandom(16)).decode()
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = "".join([f'{part}"{key}"\r\n\r\n{fields[key]}\r\n' for key in sorted(fields)])
        head += f'{part}"{name}"; filename="{filename}"\r\nContent-Type: {media_type}\r\n\r\n'
        self.head = head.encode()
        self.tail = f"\r\n--{boundary}--\r\n".encode()
        self.headers = {"Content-Type": "multipart/form-data; boundary=" + boundary}

    def size_with(self, file_bytes: int) -> int:
        return len(self.head) + file_bytes + len(self.tail)
