"""HTTP clients that read the proxy variables as curl and Go do, and name the variable when a proxy fails.

The library's own reading gives up on every request if one variable is odd, even one that does not apply.
"""

from __future__ import annotations

import contextlib
import ipaddress
import re
import sys
import urllib.request
from collections.abc import Mapping
from typing import Any, NamedTuple

import httpx2


class Proxy(NamedTuple):
    url: str
    origin: str  # the variable that names it


class ProxyFailed(httpx2.ProxyError):
    """The message names the variable, and never its value, which may hold a password."""


def client(env: Mapping[str, str], **options: Any) -> httpx2.Client:
    return httpx2.Client(transport=_Routes(env), **options)


def route(response: httpx2.Response) -> str:
    """Words to follow a status, which may be the proxy's own."""
    origin = response.extensions.get("proxy")
    return f", through the proxy in {origin}" if origin else ""


def proxy_for(url: httpx2.URL, env: Mapping[str, str]) -> Proxy | None:
    exceptions = re.split(r"[,;\s]+", env.get(_variable(env, "no_proxy"), "").lower())
    if is_local(url.host) or any(_covers(entry, url) for entry in exceptions):
        return None
    if name := _variable(env, f"{url.scheme}_proxy") or _variable(env, "all_proxy"):
        return Proxy(env[name].strip(), name)
    system = urllib.request.getproxies() if sys.platform in ("darwin", "win32") else {}
    if url.scheme in system and not urllib.request.proxy_bypass(url.host):
        return Proxy(system[url.scheme], "the system's settings")
    return None


def is_local(host: str) -> bool:
    with contextlib.suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def _variable(env: Mapping[str, str], name: str) -> str:
    return next((each for each in (name, name.upper()) if env.get(each, "").strip()), "")


def _covers(entry: str, url: httpx2.URL) -> bool:
    """An entry is `*`, a domain, an address or a range, with or without a scheme, brackets and a port."""
    entry = entry.rpartition("://")[2].rstrip("/")
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):(\d{1,5})", entry):
        entry = with_port[1] if int(with_port[2]) == (url.port or _PORTS.get(url.scheme)) else ""
    with contextlib.suppress(ValueError):
        addresses = ipaddress.ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        return ipaddress.ip_address(url.host) in addresses
    domain = entry.lstrip("*").strip(".")
    return entry == "*" or (bool(domain) and f".{url.host.rstrip('.')}".endswith(f".{domain}"))


_PORTS = {"http": 80, "https": 443}


class _Routes(httpx2.BaseTransport):
    """Decides for each request, so that redirects and token exchanges follow the rule too."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._transports: dict[Proxy | None, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = proxy_for(request.url, self._env)
        if proxy not in self._transports:
            self._transports[proxy] = _through(proxy) if proxy else httpx2.HTTPTransport()
        if not proxy:
            return self._transports[proxy].handle_request(request)
        try:
            response = self._transports[proxy].handle_request(request)
        except httpx2.ReadTimeout:
            raise
        except Exception as error:  # the SOCKS library has exceptions of its own
            raise ProxyFailed(f"the proxy in {proxy.origin} failed ({error})") from None
        response.extensions["proxy"] = proxy.origin
        return response

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def _through(proxy: Proxy) -> httpx2.HTTPTransport:
    # Desktops write `socks://`, and mean version 5.
    url = re.sub("(?i)^socks://", "socks5://", proxy.url if "://" in proxy.url else f"http://{proxy.url}")
    try:
        return httpx2.HTTPTransport(proxy=url)
    except (ValueError, httpx2.InvalidURL):
        raise ProxyFailed(f"{proxy.origin} is not the address of an HTTP, HTTPS or SOCKS5 proxy") from None
