"""Real workers and beat against a Redis that speaks TLS, or that stops answering."""

import ipaddress
import socket
import subprocess
from datetime import timedelta

import pytest
import redis
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kappawatch.domain import clock
from tests.support.processes import PROGRAM
from tests.support.servers import Redis, wait_for


def make_certificate(folder, address):
    """The files of a self-signed certificate, which is its own private authority, and of its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), clock.now()
    name = x509.Name.from_rfc4514_string("CN=Redis for tests")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "redis.crt").write_bytes(certificate.public_bytes(pem))
    (folder / "redis.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return folder / "redis.crt", folder / "redis.key"


@pytest.fixture
def start_tls(tmp_path):
    """A function that starts Redis with a certificate for an address, and returns the server and the certificate."""
    server = Redis()

    def start(address):
        certificate, key = make_certificate(tmp_path, address)
        server.start(certificate, key)
        return server, certificate

    yield start
    server.stop()


def health_check(processes):
    """What the Compose file runs to see whether a worker answers."""
    command = [PROGRAM.with_name("celery"), "--app", "kappawatch_workers.app", "inspect", "ping", "--timeout", "5"]
    command += ["--destination", f"celery@{socket.gethostname()}"]
    return subprocess.run(command, env=processes.environment, capture_output=True, text=True, timeout=60)


def wait_for_log(process, text):
    wait_for(lambda: text in process.log.read_text(), 60)


def wait_for_a_tick(server):
    """Returns once beat has sent another tick, and a worker has taken it."""
    with redis.Redis.from_url(server.url) as client:
        client.config_resetstat()
        wait_for(lambda: client.info("commandstats").get("cmdstat_lpush", {}).get("calls", 0) >= 3, 60)


def test_no_process_talks_to_a_redis_of_an_unknown_authority(start_tls, processes):
    server, _ = start_tls("127.0.0.1")
    processes.set(broker_url=f"rediss://127.0.0.1:{server.tls_port}/0")
    for process in [processes.start("worker"), processes.start("beat")]:
        wait_for_log(process, "certificate verify failed")
    refused = health_check(processes)
    assert (refused.returncode != 0, "certificate verify failed" in refused.stderr) == (True, True)
    with redis.Redis.from_url(server.url) as client:
        assert client.keys() == []


def test_a_trusted_certificate_for_another_host_is_refused(start_tls, processes):
    server, certificate = start_tls("127.0.0.2")
    processes.set(broker_url=f"rediss://127.0.0.1:{server.tls_port}/0?ssl_ca_certs={certificate}")
    wait_for_log(processes.start("beat"), "certificate is not valid for '127.0.0.1'")


def test_a_private_authority_can_be_trusted(start_tls, processes):
    server, certificate = start_tls("127.0.0.1")
    processes.set(broker_url=f"rediss://127.0.0.1:{server.tls_port}/0?ssl_ca_certs={certificate}")
    processes.start("worker")
    processes.start("beat")
    wait_for_a_tick(server)
    assert health_check(processes).returncode == 0


def test_the_check_can_be_switched_off_in_the_address(start_tls, processes):
    server, _ = start_tls("127.0.0.2")
    processes.set(broker_url=f"rediss://127.0.0.1:{server.tls_port}/0?ssl_cert_reqs=none")
    processes.start("beat")
    with redis.Redis.from_url(server.url) as client:
        wait_for(lambda: client.llen("kappawatch"), 60)


def test_nothing_hangs_on_a_redis_that_stops_answering(redis_server, processes):
    processes.set(broker_url=redis_server.url)
    worker, beat = processes.start("worker"), processes.start("beat")
    wait_for_a_tick(redis_server)
    with redis_server.frozen():
        refused = health_check(processes)
        assert (refused.returncode != 0, "Timeout" in refused.stderr) == (True, True)
        wait_for_log(beat, "Timeout")
        wait_for_log(worker, "Connection to broker lost")
    wait_for_a_tick(redis_server)


def test_sigterm_ends_the_worker_and_beat_while_redis_does_not_answer(redis_server, processes):
    processes.set(broker_url=redis_server.url)
    running = [processes.start("worker"), processes.start("beat")]
    wait_for_a_tick(redis_server)
    with redis_server.frozen():
        wait_for_log(running[1], "Timeout")
        for process in running:
            process.terminate()
        assert [process.wait(60) for process in running] == [0, 0]
