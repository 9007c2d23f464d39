"""Send plain-text e-mail through an SMTP server."""

import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email import policy
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from brierbook.errors import ServiceError, UsageError
from brierbook.model.wording import well_formed
from brierbook.services.web import LOOPBACK

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~\x80-\U0010ffff-]+"
_LABEL = r"(?!-)[A-Za-z0-9\x80-\U0010ffff-]{1,63}(?<!-)"
_ADDRESS = re.compile(rf"({_ATOM}(?:\.{_ATOM})*)@({_LABEL}(?:\.{_LABEL})*)")
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
_PORTS = {"smtp": 587, "smtps": 465}
_REPLY_SECONDS = 15


def checked_address(text: str) -> str:
    """Return one bare address, trimmed and with its domain in lower case.

    >>> checked_address(" Desk+news@Example.ORG ")
    'Desk+news@example.org'
    """
    text = text.strip()
    if _literal(text) and len(text.encode()) <= 254 and (found := _ADDRESS.fullmatch(text)):
        return f"{found[1]}@{found[2].lower()}"
    raise UsageError("That is not an e-mail address. Give just one, like name@example.org.")


class Mailer:
    """Sends from `sender`, which is an address or `Name <address>`."""

    def __init__(self, url: str, sender: str) -> None:
        try:
            parts = urlsplit(url)
            self._port = _PORTS[parts.scheme] if parts.port is None else parts.port
            self._user, self._password = (
                unquote(parts.username or ""),
                unquote(parts.password or ""),
            )
            # A raw / ? or # in a password makes the start of the credentials look like the host.
            astray = parts.path.strip("/") or parts.query or parts.fragment
            usable = parts.scheme in _PORTS and parts.hostname and self._port and not astray
        except (KeyError, ValueError):
            usable = False
        if not usable or bool(self._user) != bool(self._password):
            raise UsageError(
                "Write the mail server's URL like smtp://USER:PASSWORD@HOST:587 or smtps://HOST, "
                "and percent-encode any special characters in the user or the password."
            )
        self._scheme, self._host = parts.scheme, parts.hostname or ""
        self._name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        named = re.fullmatch(r"([^<>]*)<(.*)>", sender.strip())
        name, address = named.groups() if named and _literal(named[1]) else ("", sender)
        self._sender = Address(name.strip(' "'), *checked_address(address).split("@"))

    def send(self, to: str, subject: str, text: str) -> None:
        """Hand over one message. It is not retried, as that could deliver it twice."""
        to = checked_address(to)
        message = self._message(to, subject, text)
        try:
            with closing(self._connect()) as smtp:
                # A relay on this machine seldom has a certificate that would pass.
                if self._scheme == "smtp" and self._host not in LOOPBACK:
                    smtp.starttls(context=ssl.create_default_context())
                if self._user:
                    self._log_in(smtp)
                smtp.send_message(message, self._sender.addr_spec, [to])
                with suppress(OSError):  # The message has been taken by now.
                    smtp.quit()
        except (OSError, ValueError) as error:
            # The server's own words are left out, as they can quote what it was sent.
            raise ServiceError(f"{self._name} {_trouble(error)}.") from None

    def _message(self, to: str, subject: str, text: str) -> EmailMessage:
        message = EmailMessage(_POLICY)
        message["From"], message["To"] = self._sender, Address("", *to.split("@"))
        message["Date"] = formatdate(usegmt=True)
        domain = self._sender.domain
        message["Message-ID"] = make_msgid(domain=domain if domain.isascii() else "localhost")
        message["Auto-Submitted"] = "auto-generated"  # Out-of-office replies heed this.
        subject = " ".join(well_formed(subject).split())
        # Only encoded text can be folded within a word, and a line must stay under 998 bytes.
        plain = subject.isascii() and _literal(subject) and len(subject) < 900
        charset = "us-ascii" if plain else "utf-8"
        message.set_raw("Subject", Header(subject, charset, header_name="Subject").encode())
        message.set_content(well_formed(text), cte="quoted-printable")
        return message

    def _connect(self) -> smtplib.SMTP:
        if self._scheme == "smtp":
            return smtplib.SMTP(self._host, self._port, timeout=_REPLY_SECONDS)
        context = ssl.create_default_context()  # Without one, smtplib takes any certificate.
        return smtplib.SMTP_SSL(self._host, self._port, timeout=_REPLY_SECONDS, context=context)

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        if (plain := f"\0{self._user}\0{self._password}").isascii():
            smtp.login(self._user, self._password)
            return
        # smtplib's own login cannot encode anything but ASCII.
        smtp.ehlo_or_helo_if_needed()
        code, reply = smtp.docmd("AUTH", f"PLAIN {b64encode(plain.encode()).decode()}")
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)


def _literal(text: str) -> bool:
    # The email package decodes =?...?= in a header's value, and a line break can hide in that.
    return text.isprintable() and "=?" not in text


def _trouble(error: Exception) -> str:
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return "took too long to answer"
    match error:
        case ssl.SSLError():
            return "could not be reached securely: its certificate or TLS setup was refused"
        case smtplib.SMTPAuthenticationError():
            return f"refused the user name or password (SMTP {error.smtp_code})"
        case smtplib.SMTPSenderRefused():
            return f"refused the sender (SMTP {error.smtp_code})"
        case smtplib.SMTPRecipientsRefused():
            return f"refused the recipient (SMTP {next(iter(error.recipients.values()))[0]})"
        case smtplib.SMTPResponseException():
            return f"refused the message (SMTP {error.smtp_code})"
        case smtplib.SMTPServerDisconnected():
            return "broke off"
        case smtplib.SMTPException():
            # These are smtplib's own words, and name what is missing: STARTTLS, AUTH or SMTPUTF8.
            return f"lacks something that is needed: {str(error).rstrip('.')}"
    return "could not be reached"
