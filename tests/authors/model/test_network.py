"""Proxy variables. Names under .invalid are only ever handed to a proxy on loopback."""

import json
import os
import socket
import socketserver
import threading
import time

import httpx2
import pytest

from knowledge_check import network
from knowledge_check.authors.model import connect
from knowledge_check.authors.model.exchange import ModelRequest
from knowledge_check.authors.port import AuthorError
from knowledge_check.errors import Failure
from knowledge_check.github.http import Api
from knowledge_check.settings.schema import Settings
from tests.authors.model.local_server import LocalServer
from tests.support.claude_server import ClaudeServer, Raw

HELLO = ModelRequest("Be brief.", "Hello", {"type": "object"})
ODD = {"ALL_PROXY": "socks4://[", "NO_PROXY": "localhost,[::1],<local>,fe80::/10,*.a:b,::"}


def send(provider, env):
    settings = Settings(provider=provider, base_url="http://model.invalid", model="m")
    connection = connect(settings, {"HOME": os.environ["HOME"], **env})
    connection.warm()
    return connection.send(HELLO, 60)


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize(
    ("url", "exceptions", "is_direct"),
    [
        ("https://api.example.com", "", False),
        ("https://api.example.com", "*", True),
        ("https://api.example.com", "a.org, .Example.com", True),
        ("https://api.example.com", "*.example.com", True),
        ("https://api.example.com", "https://api.example.com/", True),
        ("https://api.example.com", "ample.com,[::1],10.0.0.0/8", False),
        ("https://api.example.com", "example.com:443", True),
        ("https://api.example.com", "example.com:80", False),
        ("https://10.1.2.3", "10.0.0.0/8", True),
        ("https://11.1.2.3", "10.0.0.0/8", False),
        ("https://[fd00::1]:8080", "[fd00::1]:8080", True),
        ("https://[fd00::1]", "fd00::/8", True),
        ("https://localhost:1", "", True),
        ("https://[::1]:1", "", True),
    ],
)
def test_exceptions(url, exceptions, is_direct):
    proxy = network.proxy_for(httpx2.URL(url), {"HTTPS_PROXY": "proxy:1", "NO_PROXY": exceptions})
    assert (proxy is None) == is_direct


def test_the_most_specific_variable_wins():
    env, url = (
        {"ALL_PROXY": "a", "HTTPS_PROXY": "b", "https_proxy": "c", "HTTP_PROXY": "d"},
        "https://a.invalid",
    )
    for name in ("https_proxy", "HTTPS_PROXY", "ALL_PROXY"):
        assert network.proxy_for(httpx2.URL(url), env).origin == name
        env[name] = " "


@pytest.mark.parametrize(
    ("provider", "proxy"),
    [
        ("anthropic", lambda: ClaudeServer("{}", strict=False)),
        ("openai", lambda: LocalServer("{}")),
        ("ollama", lambda: LocalServer("{}")),
    ],
)
def test_a_variable_that_does_not_apply_is_harmless(provider, proxy):
    with proxy() as server:
        assert send(provider, {**ODD, "HTTP_PROXY": server.url.removeprefix("http://")}).text == "{}"
    assert server.requests[0].path.startswith("http://model.invalid/")


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize("scheme", ["http", "socks5", "socks4"])
def test_a_proxy_that_fails_is_named_without_its_password(provider, scheme, closed_port):
    with pytest.raises(AuthorError, match="all_proxy") as raised:
        send(provider, {"all_proxy": f"{scheme}://me:hunter2@127.0.0.1:{closed_port}"})
    assert "hunter2" not in str(raised.value)


def test_a_proxys_own_refusal_is_named():
    with LocalServer(Raw("", 407)) as proxy, pytest.raises(AuthorError, match=r"407.* in HTTP_PROXY"):
        send("openai", {"HTTP_PROXY": proxy.url})


class Socks(socketserver.StreamRequestHandler):
    """Answers in the place of whichever host is asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        host = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2].decode()
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps({"host": host}).encode())


def test_github_follows_the_same_rule(monkeypatch, closed_port):
    def get(proxy):
        monkeypatch.setattr(os, "environ", {**ODD, "ALL_PROXY": proxy})
        return Api("http://forge.invalid", "", time.time, lambda _: None).get("/user")

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        assert get(f"socks://127.0.0.1:{proxy.server_address[1]}") == {"host": "forge.invalid"}
    with pytest.raises(Failure, match="ALL_PROXY"):
        get(f"127.0.0.1:{closed_port}")
