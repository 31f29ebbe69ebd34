"""The built-in `json`, by the name that reaches it past a module that extends it."""

from json import dumps as dumps
from json import loads as loads
