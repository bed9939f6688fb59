"""The address guard is tested as a pure function: nothing here looks up a name or calls anything but its receiver."""

import logging
import re
import socket
from pathlib import Path

import certifi
import httpx
import pytest

from kappawatch.domain.errors import InvalidInputError
from kappawatch.platform import outbound
from tests.support.receivers import Receiver, Reply


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def unknown(host):
    raise socket.gaierror


@pytest.mark.parametrize(
    "host",
    [
        "169.254.1.2",
        "169.254.1.2.",
        "2851995906",
        "0xa9fe0102",
        "0xA9.0xFE.1.2",
        "0251.0376.01.02",
        "169.254.258",
        "user:word@169.254.1.2:81",
        "[fe80::1]",
        "[febf::1]",
        "[::ffff:169.254.1.2]",
        "[::ffff:a9fe:102]",
        "[::169.254.1.2]",
        "[64:ff9b::a9fe:102]",
    ],
)
def test_a_link_local_address_is_refused_however_it_is_spelled(host):
    with pytest.raises(InvalidInputError):
        outbound.check_url(f"http://{host}/hook", unknown)
    with pytest.raises(outbound.RefusedAddressError):
        outbound.addresses_of(host.removeprefix("user:word@").removesuffix(":81").strip("[]"), unknown)


@pytest.mark.parametrize("found", [["169.254.1.2"], ["10.0.0.1", "fe80::1%eth0"], ["::ffff:169.254.1.2"]])
def test_a_name_is_refused_if_any_of_its_addresses_is_link_local(found):
    with pytest.raises(outbound.RefusedAddressError):
        outbound.check_url("https://tool.example/", lambda host: found)


@pytest.mark.parametrize("address", ["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.255.0.1", "::1", "fd00::1"])
def test_loopback_and_private_addresses_are_allowed(address):
    assert outbound.addresses_of(address, unknown) == [address]
    assert outbound.addresses_of("tool.example", lambda host: [address]) == [address]


def test_a_name_that_is_unknown_at_set_up_passes_until_it_is_called():
    assert outbound.check_url(" https://tool.example/x\n", unknown) == "https://tool.example/x"
    with pytest.raises(socket.gaierror):
        outbound.addresses_of("tool.example", unknown)


@pytest.mark.parametrize(
    "url",
    ["s3cret", "ftp://h/s3cret", "http:///s3cret", "http://h:s3cret/", "http://h:99999/s3cret", "http://h/s3cret\0"],
)
def test_a_malformed_address_is_refused_without_being_repeated(url):
    with pytest.raises(InvalidInputError, match="must look like") as refusal:
        outbound.check_url(url, unknown)
    assert "s3cret" not in str(refusal.value)


def test_a_call_goes_to_the_checked_address_under_its_own_name(receiver, monkeypatch):
    asked = []
    monkeypatch.setattr(outbound, "addresses_of", lambda host: asked.append(host) or ["127.0.0.1"])
    with outbound.client(base_url=f"http://localhost:{receiver.port}") as client:
        assert [client.post("/a", content="b").text, client.get("/c").text] == ["ok", "ok"]
    assert asked == ["localhost", "localhost"]
    assert (receiver.calls[0].headers["host"], receiver.calls[0].body) == (f"localhost:{receiver.port}", b"b")


def test_a_redirect_is_not_followed(receiver):
    receiver.replies = [Reply(307, {"Location": receiver.url})]
    with outbound.client() as client:
        assert client.get(receiver.url).status_code == 307
    assert len(receiver.calls) == 1


@pytest.mark.parametrize("stall", ["hang", "headers", "body"])
def test_a_reply_that_never_ends_is_cut_off(receiver, stall):
    receiver.default = Reply(stall=stall)
    with outbound.client(seconds=0.3) as client, pytest.raises(httpx.TimeoutException):
        client.get(receiver.url)


def test_a_reply_past_the_size_limit_is_refused(receiver):
    receiver.replies = [Reply(body=b"x" * 100), Reply(body=b"x" * 101)]
    with outbound.client(max_bytes=100) as client:
        assert len(client.get(receiver.url).content) == 100
        with pytest.raises(outbound.ReplyTooLargeError):
            client.get(receiver.url)


def test_an_address_is_not_logged(receiver, caplog):
    caplog.set_level(logging.DEBUG)
    with outbound.client() as client:
        client.get(f"{receiver.url}/s3cret")
    assert "s3cret" not in caplog.text


def test_authorities_are_loaded_once_and_again_when_their_bundle_changes(tmp_path, monkeypatch):
    first, second, *_ = re.findall("(?s)-----BEGIN.*?END CERTIFICATE-----\n", Path(certifi.where()).read_text())
    bundle = tmp_path / "bundle.pem"
    bundle.write_text(first)
    monkeypatch.setenv("SSL_CERT_FILE", str(bundle))
    loaded = outbound.tls_context("http")
    assert outbound.tls_context("http") is loaded
    assert outbound.tls_context("smtp") is not loaded
    assert (loaded.cert_store_stats()["x509"], loaded.check_hostname) == (1, True)
    bundle.write_text(first + second)
    assert outbound.tls_context("http").cert_store_stats()["x509"] == 2


def test_authorities_may_lie_in_several_folders_of_which_one_is_missing(tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", f"{tmp_path}:{tmp_path / 'missing'}")
    assert outbound.tls_context("http").check_hostname
