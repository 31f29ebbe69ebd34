"""The built-in `hashlib`, by the name that reaches it past a module that extends it."""

from hashlib import sha256 as sha256
