"""The HTTP/1.1 client that all of the firmware's traffic goes through."""

from system.net.client import HttpClient
from system.net.errors import NetError
from system.net.request import METHODS
from system.net.resolver import Resolver
from system.net.url import Url, parse_url

__all__ = ["METHODS", "HttpClient", "NetError", "Resolver", "Url", "parse_url"]
