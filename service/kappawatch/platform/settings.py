"""The service's settings, read from `KAPPAWATCH_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from kappawatch.domain.errors import SetupError
from kappawatch.domain.fields import Link, cause_of

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_POOL_SIZE = 40


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KAPPAWATCH_", env_ignore_empty=True, hide_input_in_errors=True)

    data_folder: Path = Field(default_factory=lambda: user_data_path("kappawatch", appauthor=False))
    database_url: SecretStr | None = None
    database_pool_size: int = Field(default=DEFAULT_POOL_SIZE, ge=2)  # one of them renews the locks
    broker_url: SecretStr | None = None
    admin_token: SecretStr | None = None
    secret_key: SecretStr | None = None
    recompute_seconds: float = Field(default=5, gt=0, le=86_400)
    max_lag_seconds: float = Field(default=180, ge=0, le=3_600)
    public_url: Link | None = None
    log_format: Literal["text", "json"] | None = None  # by default, text on a terminal
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("broker_url")
    @classmethod
    def _check_broker(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://")):
            raise ValueError("must start with redis:// or rediss://")
        return url

    def make_data_folder(self) -> Path:
        self.data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_folder


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise SetupError(f"KAPPAWATCH_{str(first['loc'][0]).upper()}: {cause_of(first)}") from None
