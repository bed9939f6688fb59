"""Encrypts the secrets that must be used again, with a key that is kept outside the database."""

import base64
import hashlib
import hmac
import os
import secrets

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock

from kappawatch.domain.errors import SetupError
from kappawatch.platform.settings import Settings
from kappawatch.stats.caching import cached_property


class Vault:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.key_file = settings.data_folder / "secret.key"  # used where the setting is not

    def encrypt(self, secret: str) -> str:
        return self.encrypt_bytes(secret.encode()).decode()

    def decrypt(self, encrypted: str) -> str:
        return self.decrypt_bytes(encrypted.encode()).decode()

    def encrypt_bytes(self, secret: bytes) -> bytes:
        return self._fernet.encrypt(secret)

    def decrypt_bytes(self, encrypted: bytes) -> bytes:
        try:
            return self._fernet.decrypt(encrypted)
        except InvalidToken:
            raise SetupError(
                "A stored secret was encrypted with another key. Give every kappawatch process the same "
                "KAPPAWATCH_SECRET_KEY as when it was stored."
            ) from None

    def can_decrypt(self, encrypted: str) -> bool:
        try:
            self.decrypt(encrypted)
        except SetupError:
            return False
        return True

    def digest(self, text: str) -> str:
        """Return a keyed digest of the text, against which nobody without the key can test a guess."""
        return hmac.new(hmac.digest(self._key, b"digests", "sha256"), text.encode(), "sha256").hexdigest()

    @cached_property
    def _fernet(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(self._key))

    @cached_property
    def _key(self) -> bytes:
        given = self._settings.secret_key
        key = given.get_secret_value() if given else self._key_from_file()
        # Slow on purpose, since the setting may be a typed phrase.
        return hashlib.scrypt(key.encode(), salt=b"kappawatch", n=2**14, r=8, p=1, dklen=32)

    def _key_from_file(self) -> str:
        path = self._settings.make_data_folder() / self.key_file.name
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                with draft.open("w") as file:
                    print(secrets.token_urlsafe(32), file=file, flush=True)
                    os.fsync(file)  # or a power cut could leave secrets in the database, and no key
                draft.replace(path)
        return path.read_text().strip()
