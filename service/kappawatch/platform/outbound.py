"""The one way that the service calls out: never to a link-local address, never by a redirect, never for long.

Cloud hosts hand out their credentials on link-local addresses. Loopback and private ranges are allowed, since that is
where labeling tools and mail relays usually run.
"""

import logging
import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from importlib.metadata import version
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import Any, Literal

import httpx

from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_text

# At INFO, httpx logs each address that it calls, and an address may be a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)

CONNECT_SECONDS = 5
_CARRIES_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))  # mapped, compatible, NAT64
_WHY_UNREACHABLE: dict[type[OSError], str] = {  # a subclass before its base
    ssl.SSLCertVerificationError: "its certificate is not trusted, has expired or is for another name",
    ssl.SSLError: "it does not speak TLS on that port",
    socket.gaierror: "no host of that name was found",
    ConnectionRefusedError: "nothing listens on that port",
    TimeoutError: "it did not answer in time",
}

Resolver = Callable[[str], Sequence[str]]


class RefusedAddressError(InvalidInputError):
    """The host is a link-local address, or a name for one."""


class ReplyTooLargeError(httpx.TransportError):
    """The reply's body is past the client's `max_bytes`."""


def resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


def addresses_of(host: str, resolver: Resolver = resolve) -> list[str]:
    """Return the host's checked IP addresses, or raise `OSError` for an unknown name.

    Connect to these and not to the name, since a second look-up could give another address.
    """
    literal = _parse_ip(host)
    try:
        addresses = [literal] if literal else [ip_address(found) for found in resolver(host)]
    except UnicodeError:
        raise InvalidInputError("The host is not a valid name.") from None
    if any(map(_is_link_local, addresses)):
        raise RefusedAddressError("The host is a link-local address, which kappawatch never calls.")
    return [str(address) for address in addresses]


def check_host(host: str, resolver: Resolver = resolve) -> None:
    """Refuse a link-local host at set-up. A name that is unknown just now passes, since each call checks again."""
    with suppress(OSError):
        addresses_of(host, resolver)


def why_unreachable(error: BaseException) -> str:
    """Return a phrase that says why a connection failed, from the error or from those that caused it."""
    for kind, phrase in _WHY_UNREACHABLE.items():
        if isinstance(error, kind):
            return phrase
    cause = error.__cause__ or error.__context__
    return why_unreachable(cause) if cause else "the network does not get through to it"


def parse_url(url: str) -> httpx.URL:
    """Parse an HTTP address, without the network. No error repeats the address, which may be a secret."""
    try:
        parsed = httpx.URL(check_text(url.strip(), limits.URL_LENGTH))
        port_is_valid = parsed.port is None or 0 < parsed.port < 2**16
        if parsed.scheme in ("http", "https") and parsed.host and port_is_valid:
            return parsed
    except (httpx.InvalidURL, ValueError):
        pass
    raise InvalidInputError(
        f"The address must look like https://HOST/PATH or http://HOST:PORT/PATH, in {limits.URL_LENGTH:,} characters "
        "at most."
    )


def check_url(url: str, resolver: Resolver = resolve) -> str:
    """Check an address at set-up, and return it without surrounding spaces, or raise `InvalidInputError`."""
    check_host(parse_url(url).raw_host.decode(), resolver)
    return url.strip()


def client(
    *, base_url: str = "", headers: Mapping[str, str] | None = None, seconds: float = 30, max_bytes: int = 256 * 2**20
) -> httpx.Client:
    """Return an HTTP client whose calls may each take `seconds` in all, however slowly a reply trickles in.

    A call raises `RefusedAddressError` or an `httpx.HTTPError`. A redirect is returned like any other reply.
    """
    return httpx.Client(
        base_url=base_url,
        # Compression is declined, so that `max_bytes` counts what is kept in memory.
        headers={"User-Agent": f"kappawatch/{version('kappawatch')}", "Accept-Encoding": "identity", **(headers or {})},
        transport=_GuardedTransport(seconds, max_bytes),
        timeout=httpx.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds)),
        follow_redirects=False,
        trust_env=False,
    )


def tls_context(protocol: Literal["http", "smtp"]) -> ssl.SSLContext:
    """Return the context that checks certificates. The authorities are loaded once, and again if theirs change.

    Each protocol has its own, since httpx makes a context announce HTTP, which a mail server may refuse.
    """
    private = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR") or ""
    # OpenSSL takes a list of folders, and passes over those that are missing.
    found = [Path(path).stat() for path in private.split(os.pathsep) if path and Path(path).exists()]
    return _loaded_context(protocol, (private, *((each.st_ino, each.st_size, each.st_ctime_ns) for each in found)))


@lru_cache(maxsize=2)
def _loaded_context(protocol: str, authorities: object) -> ssl.SSLContext:
    """Return a new context. The arguments are only the cache's key, since httpx reads the environment itself."""
    return httpx.create_ssl_context()


class Deadline:
    """A timer that cuts connections when time is up. A socket's own timeout starts anew with every byte."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self._watched: list[socket.socket] = []
        self._lock = threading.Lock()
        self._timer = self._start_timer(seconds)

    def restart(self, seconds: float) -> None:
        """Allow this long from now, in place of the time that is left."""
        self._timer.cancel()
        self._timer = self._start_timer(seconds)

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            self._watched.append(connection.dup())  # TLS takes over the original
        if self.passed:
            self._cut()

    def close(self) -> None:
        self._timer.cancel()
        with self._lock:
            while self._watched:
                self._watched.pop().close()

    def _start_timer(self, seconds: float) -> threading.Timer:
        timer = threading.Timer(seconds, self._cut)
        timer.daemon = True
        timer.start()
        return timer

    def _cut(self) -> None:
        with self._lock:
            self.passed = True
            for connection in self._watched:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


def connect(host: str, port: int, deadline: Deadline) -> socket.socket:
    """Return a TCP connection for a protocol other than HTTP, under the same rules as `client`."""
    *earlier, last = addresses_of(host)

    def connect_to(address: str) -> socket.socket:
        if deadline.passed:
            raise TimeoutError
        connection = socket.create_connection((address, port), CONNECT_SECONDS)
        connection.settimeout(None)
        deadline.watch(connection)
        return connection

    for address in earlier:
        with suppress(OSError):
            return connect_to(address)
    return connect_to(last)


def _parse_ip(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))  # decimal, octal, hexadecimal and short forms
    return None


def _is_link_local(address: IPv4Address | IPv6Address) -> bool:
    if any(address in network for network in _CARRIES_IPV4):
        address = IPv4Address(address.packed[-4:])
    return address.is_link_local


class _GuardedTransport(httpx.HTTPTransport):
    def __init__(self, seconds: float, max_bytes: int) -> None:
        # A connection serves one call, so that every call is checked and has a deadline of its own.
        super().__init__(verify=tls_context("http"), limits=httpx.Limits(max_keepalive_connections=0))
        self._seconds = seconds
        self._max_bytes = max_bytes

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        deadline = Deadline(self._seconds)
        try:
            reply = self._send(request, deadline)
        except Exception:
            deadline.close()
            _raise_if_passed(deadline)
            raise
        assert isinstance(reply.stream, httpx.SyncByteStream)
        reply.stream = _BoundedBody(reply.stream, deadline, self._max_bytes)
        return reply

    def _send(self, request: httpx.Request, deadline: Deadline) -> httpx.Response:
        host = request.url.raw_host.decode()
        try:
            addresses = addresses_of(host)
        except OSError as error:
            raise httpx.ConnectError(str(error)) from error
        send = super().handle_request

        def watch(event: str, details: Mapping[str, Any]) -> None:
            if event == "connection.connect_tcp.complete":
                deadline.watch(details["return_value"].get_extra_info("socket"))

        def send_to(address: str) -> httpx.Response:
            _raise_if_passed(deadline)
            # The Host header and the certificate check still go by the name.
            extensions = {**request.extensions, "sni_hostname": host, "trace": watch}
            url = request.url.copy_with(host=address)
            return send(
                httpx.Request(
                    request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
                )
            )

        failures: list[httpx.TransportError] = []
        for address in addresses:
            try:
                return send_to(address)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                failures.append(error)
        # A bad certificate on one address says more than no answer on another.
        raise max(failures, key=lambda failure: "SSL" in str(failure))


class _BoundedBody(httpx.SyncByteStream):
    def __init__(self, body: httpx.SyncByteStream, deadline: Deadline, max_bytes: int) -> None:
        self._body = body
        self._deadline = deadline
        self._max_bytes = max_bytes

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        try:
            for part in self._body:
                size += len(part)
                if size > self._max_bytes:
                    raise ReplyTooLargeError(f"The reply is larger than {self._max_bytes:,} bytes.")
                yield part
        except httpx.TransportError:
            _raise_if_passed(self._deadline)
            raise
        _raise_if_passed(self._deadline)  # without a stated length, a body that was cut looks whole

    def close(self) -> None:
        with closing(self._deadline):
            self._body.close()


def _raise_if_passed(deadline: Deadline) -> None:
    if deadline.passed:
        raise httpx.ReadTimeout("The call took too long.")
