"""AES-256-GCM (drivers/cipher). A key has 32 bytes, and a nonce 12."""

def encrypt(key: bytes, nonce: bytes, label: bytes, data: bytes, /) -> bytes:
    """The encrypted data, then a 16-byte tag that covers `label` too. Never repeat a nonce."""

def decrypt(key: bytes, nonce: bytes, label: bytes, data: bytes, /) -> bytes:
    """Raises ValueError unless all four are as they were."""
