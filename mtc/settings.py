"""The office's settings: `mtc.toml` in the home folder, overridden by `MTC_<NAME>` variables."""

import os
import tomllib
from collections.abc import Mapping
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from mtc.errors import InputError

SETTINGS_FILE = "mtc.toml"
_PREFIX = "MTC_"


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_split_commas)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    home: Path
    inbox: Path
    database_url: str
    office_name: str = "Urząd"
    language: Literal["pl", "en"] = "pl"
    interface_language: Literal["pl", "en"] = "pl"
    timezone: ZoneInfo = ZoneInfo("Europe/Warsaw")

    issue_signs: bool = True
    default_unit: str = "UG"

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    trusted_proxies: Names = ("127.0.0.1",)
    session_hours: float = Field(12, gt=0)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    settle_seconds: float = Field(10, ge=0)
    scan_seconds: float = Field(5, gt=0)
    readers: int | None = Field(None, ge=1)
    read_seconds: float = Field(1800, gt=0)
    read_megabytes: int = Field(2048, ge=256)
    max_file_megabytes: int = Field(500, ge=1)

    method: str = "combined"
    sure_probability: float = Field(0.95, gt=0, le=1)
    auto_file_error: float | None = Field(None, gt=0, lt=0.5)
    auto_file_sample: float = Field(0.05, ge=0, le=1)

    train_at: time = time(2, 0)
    train_minutes: float = Field(240, gt=0)
    train_megabytes: int = Field(12288, ge=1024)
    models_kept: int = Field(5, ge=2)

    backup_folder: Path | None = None
    backup_at: time = time(4, 0)
    backups_kept: int = Field(14, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _place_in_home(cls, given: dict[str, Any]) -> dict[str, Any]:
        home = Path(given["home"]).expanduser().absolute()
        values = {"inbox": "inbox", "database_url": f"sqlite:///{home / 'mtc.db'}", **given, "home": home}
        for name in ("inbox", "backup_folder"):
            if isinstance(values.get(name), str | Path):
                values[name] = home / Path(values[name]).expanduser()
        return values

    @property
    def originals(self) -> Path:
        return self.home / "originals"

    @property
    def models(self) -> Path:
        return self.home / "models"


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    overrides = {
        name.removeprefix(_PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(_PREFIX) and value
    }
    home = Path(overrides.get("home", "~/.local/share/mtc")).expanduser()
    try:
        return Settings.model_validate({**_read_file(home / SETTINGS_FILE), **overrides, "home": home})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = _PREFIX + name.upper() if name in overrides else f"{name} in {home / SETTINGS_FILE}"
        if problem["type"] != "extra_forbidden":
            raise InputError("The setting {source} is wrong: {why}.", source=source, why=problem["msg"]) from None
        nearest = get_close_matches(name.lower(), Settings.model_fields, n=1, cutoff=0)[0]
        raise InputError("There is no setting {source}; the nearest is {name}.", source=source, name=nearest) from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise InputError("{path} is not valid TOML: {why}.", path=str(path), why=str(error)) from None
