import ssl
from datetime import timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kappawatch.domain import clock


@pytest.fixture
def add_channel(service, project):
    """Sets a channel up and returns its path."""
    return lambda **settings: f"{project}/channels/{service.ok('POST', f'{project}/channels', settings)['id']}"


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Makes a server's TLS context, with a self-signed certificate."""

    def make(host="127.0.0.1", trusted=True):
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name.from_rfc4514_string("CN=test")
        covers = x509.IPAddress(ip_address(host)) if host[0].isdigit() else x509.DNSName(host)
        day = timedelta(days=1)
        signed = (
            x509.CertificateBuilder(name, name, key.public_key(), 1, clock.now() - day, clock.now() + day)
            .add_extension(x509.SubjectAlternativeName([covers]), critical=False)
            .sign(key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        path = tmp_path / "server.pem"
        private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        path.write_bytes(signed.public_bytes(pem) + private)
        if trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(path))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(path)
        return context

    return make
