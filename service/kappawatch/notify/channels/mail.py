"""Email over SMTP."""

import re
import smtplib
import socket
from collections.abc import Mapping
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from ipaddress import ip_address
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from kappawatch.domain.quoting import shortened
from kappawatch.notify.channels import base, text
from kappawatch.notify.channels.base import ChannelSettings, Message, SendOutcome
from kappawatch.platform import outbound

BODY_LENGTH = 100_000  # webmail folds longer mails away
_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_HOST = r"[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*"
_GO_AHEAD = 354  # the reply after which the mail itself is sent
_WORD = r"[A-Za-z0-9#$&'*+/=^_~-]+"


def _check_address(address: str) -> str:
    address = address.strip()
    if len(address) > 254 or not re.fullmatch(rf"{_WORD}(\.{_WORD})*@{_HOST}", address):
        raise ValueError("must be one plain address, such as lead@example.org")
    return address


def _check_credential(credential: str) -> str:
    if not (credential.isascii() and credential.isprintable()):
        raise ValueError("may hold only printable ASCII characters")
    return credential


Address = Annotated[str, AfterValidator(_check_address), Field(json_schema_extra={"format": "email"})]
Credential = Annotated[str, Field(min_length=1, max_length=2_000), AfterValidator(_check_credential)]


class MailSettings(ChannelSettings):
    form_title = "Add email"

    kind: Literal["email"]
    recipients: list[Address] = Field(title="To", min_length=1, max_length=50, examples=[["lead@example.org"]])
    sender: Address = Field(title="From", examples=["kappawatch@example.org"])
    host: str = Field(title="Mail server", max_length=253, examples=["smtp.example.org"])
    port: int | None = Field(default=None, ge=1, le=65_535, description="By default 587, 465 or 25, by security.")
    security: Literal["starttls", "tls", "none"] | None = Field(
        default=None,
        description="By default TLS on port 465, none on loopback, and otherwise STARTTLS.",
        json_schema_extra={"x-labels": {"starttls": "STARTTLS", "tls": "TLS"}},
    )
    username: Credential | None = Field(default=None, title="User name")
    password: Credential | None = Field(default=None, repr=False)

    @field_validator("host")
    @classmethod
    def _check_host(cls, host: str) -> str:
        host = host.strip()
        with suppress(ValueError):
            return str(ip_address(host.partition("%")[0]))
        if not re.fullmatch(_HOST, host):
            raise ValueError("must be a host's name or IP address alone, such as smtp.example.org")
        return host

    @model_validator(mode="after")
    def _complete(self) -> Self:
        local = _is_loopback(self.host)
        self.security = self.security or self._default_security()
        self.port = self.port or _PORTS[self.security]
        self.recipients = list(dict.fromkeys(self.recipients))
        if (self.username is None) != (self.password is None):
            raise ValueError("needs both username and password, or neither")
        if self.password and self.security == "none" and not local:
            raise ValueError("would send the password unencrypted; set security to starttls or tls")
        return self

    def _default_security(self) -> Literal["starttls", "tls", "none"]:
        if self.port == _PORTS["tls"]:
            return "tls"
        return "none" if _is_loopback(self.host) else "starttls"

    def check(self) -> None:
        outbound.check_host(self.host)

    def target(self) -> str:
        return f"{', '.join(self.recipients)} via {self.host}:{self.port}"

    def send(self, message: Message) -> SendOutcome:
        recipients = [address for address in self.recipients if address not in message.reached]
        with closing(outbound.Deadline(base.SEND_SECONDS)) as deadline:
            try:
                refused = self._hand_over(self._mail(message), recipients, deadline)
                return self._outcome_of_refusals(recipients, refused)
            except _UnacknowledgedError:
                return SendOutcome("unknown", "The mail server did not acknowledge the mail, which may have arrived.")
            except OSError as error:  # smtplib's errors are among them
                return base.timed_out() if deadline.passed else self._outcome_of_error(error)

    def _mail(self, message: Message) -> EmailMessage:
        notification = message.notification
        mail = EmailMessage(SMTP)
        mail["From"] = f"kappawatch <{self.sender}>"
        mail["To"] = ", ".join(self.recipients)
        mail["Subject"] = text.heading(notification)
        mail["Date"] = notification.timestamp
        mail["Message-ID"] = f"<{message.id}@{self._domain()}>"
        mail["Auto-Submitted"] = "auto-generated"  # keeps out-of-office replies away
        body = text.compose(message, text.MessageFormat(BODY_LENGTH, longest_alert=BODY_LENGTH // 2))
        mail.set_content(body, cte="quoted-printable")
        return mail

    def _domain(self) -> str:
        return self.sender.partition("@")[2]

    def _hand_over(
        self, mail: EmailMessage, recipients: list[str], deadline: outbound.Deadline
    ) -> Mapping[str, tuple[int, bytes]]:
        """Send the mail, and return the server's answer for each recipient that it refused."""
        with closing(_Session(self, deadline, self._domain())) as session:
            if self.security == "starttls":
                session.starttls(context=outbound.tls_context("smtp"))
            if self.username and self.password:
                session.login(self.username, self.password)
            try:
                refused = session.sendmail(self.sender, recipients, mail.as_bytes())
            except smtplib.SMTPRecipientsRefused as error:
                # After a 421 the server hangs up, and those whom it had accepted get nothing either.
                last = list(error.recipients.values())[-1]
                return {address: error.recipients.get(address, last) for address in recipients}
            with suppress(OSError):  # the mail has been accepted, whatever happens now
                session.quit()
            return refused

    def _outcome_of_refusals(self, recipients: list[str], refused: Mapping[str, tuple[int, bytes]]) -> SendOutcome:
        if not refused:
            return SendOutcome("delivered", "The mail server accepted it.", 250)
        reached = [address for address in recipients if address not in refused]
        status, words = min(refused.values())  # a temporary refusal, if there is one
        detail = f"The mail server refused {', '.join(refused)}: {status} {self._quoted(words)}"
        if status >= 500:
            return SendOutcome("permanent", detail, status, reached=reached)
        # One full mailbox must not keep later mails from the others for days.
        some_work = len(refused) < len(self.recipients)
        return SendOutcome("refused" if some_work else "temporary", detail, status, reached=reached)

    def _outcome_of_error(self, error: OSError) -> SendOutcome:
        if isinstance(error, smtplib.SMTPResponseException):
            status = error.smtp_code
            if not 200 <= status < 600:
                return SendOutcome("temporary", "The answer was not SMTP. Check port and security.")
            if isinstance(error, smtplib.SMTPAuthenticationError):  # its words may repeat what was sent
                detail = f"The mail server refused the username and password ({status})."
            else:
                detail = f"The mail server answered {status} {self._quoted(error.smtp_error)}"
            return SendOutcome("permanent" if status >= 500 else "temporary", detail, status)
        if isinstance(error, smtplib.SMTPServerDisconnected):
            return SendOutcome("temporary", "The connection to the mail server broke.")
        if isinstance(error, smtplib.SMTPException):
            detail = "Nothing was sent: the mail server offers no STARTTLS, or no way to log in."
            return SendOutcome("permanent", detail)
        return SendOutcome("temporary", f"Could not connect: {outbound.why_unreachable(error)}.")

    def _quoted(self, words: bytes | str) -> str:
        said = words.decode(errors="replace") if isinstance(words, bytes) else words
        return shortened(text.one_line(said.replace(self.password, "…") if self.password else said), 300)


class _UnacknowledgedError(Exception):
    """The server was sent the whole mail, and said nothing."""


class _Session(smtplib.SMTP):
    """An SMTP session that connects by the rules of `outbound`, and reads at most `REPLY_BYTES`."""

    def __init__(self, settings: MailSettings, deadline: outbound.Deadline, own_name: str) -> None:
        self._deadline = deadline
        self._last_status = 0
        self._tls = settings.security == "tls"
        super().__init__(settings.host, settings.port or 0, own_name)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        connection = outbound.connect(host, port, self._deadline)
        return outbound.tls_context("smtp").wrap_socket(connection, server_hostname=host) if self._tls else connection

    def getreply(self) -> tuple[int, bytes]:
        if self.file is None and self.sock:
            self.file: Any = _BoundedLines(self.sock)
        reply = self._acknowledgement() if self._last_status == _GO_AHEAD else super().getreply()
        self._last_status = reply[0]
        return reply

    def _acknowledgement(self) -> tuple[int, bytes]:
        """Wait longer for the reply to the mail itself: a server may scan it first, and sends it on if we leave."""
        lines = self.file
        n_read = lines.n_read
        self._deadline.restart(base.ACKNOWLEDGEMENT_PATIENCE * base.SEND_SECONDS)
        try:
            reply = super().getreply()
        except OSError as error:
            if lines.n_read == n_read:
                raise _UnacknowledgedError from error
            raise
        self._deadline.restart(base.SEND_SECONDS)
        return reply


class _BoundedLines:
    """A reader of at most `REPLY_BYTES`. smtplib limits a line's length, but not the number of lines."""

    def __init__(self, connection: socket.socket) -> None:
        self._file = connection.makefile("rb")
        self.n_read = 0

    def readline(self, size: int) -> bytes:
        line = self._file.readline(size)
        self.n_read += len(line)
        return line if self.n_read <= base.REPLY_BYTES else b""  # which reads as a closed connection

    def close(self) -> None:
        self._file.close()


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"
