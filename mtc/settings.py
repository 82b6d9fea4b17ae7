"""The office's settings: `mtc.toml` in the home folder, overridden by `MTC_<NAME>` variables."""

import os
import re
import tomllib
from collections.abc import Mapping
from datetime import time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from mtc.errors import InputError

SETTINGS_FILE = "mtc.toml"
_PREFIX = "MTC_"


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _time_of_day(value: object) -> time:
    # Left to pydantic, a bare 2 would mean two seconds past midnight.
    if not (match := re.fullmatch(r"(\d\d?)[:.](\d\d)(?::(\d\d))?", str(value))):
        raise ValueError("write a local time such as 02:30")
    return time(int(match[1]), int(match[2]), int(match[3] or 0))


Names = Annotated[tuple[str, ...], BeforeValidator(_split_commas)]
Language = Annotated[Literal["pl", "en"], BeforeValidator(_lower)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)]
TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class Settings(BaseModel):
    """Each description, with the first example or else the default, goes into a new home's mtc.toml."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    home: Path
    inbox: Path = Field(description="The folder that is watched for new files.", examples=["/srv/mtc/inbox"])
    database_url: str = Field(
        description="PostgreSQL, in place of the SQLite file in the home.",
        examples=["postgresql://user:password@host/database"],
        repr=False,
    )
    office_name: str = Field(default="Urząd", description="Shown on pages, registers and archival packages.")
    language: Language = Field(default="pl", description="Of the documents: pl or en.")
    interface_language: Language = Field(default="pl", description="Of pages and reasons: pl or en.")
    timezone: ZoneInfo = Field(default=ZoneInfo("Europe/Warsaw"), description="Of dates and of the nightly work.")

    issue_signs: bool = Field(default=True, description="False when another system issues signs and clerks type them.")
    default_unit: str = Field(default="UG", description="The unit of a case when nothing names another.")

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on.")
    trusted_proxies: Names = Field(default=("127.0.0.1",), description="Whose X-Forwarded headers are believed.")
    session_hours: float = Field(default=12, gt=0, description="How long a login lasts.")
    log_level: LogLevel = Field(default="info", description="debug, info, warning or error.")

    settle_seconds: float = Field(default=10, ge=0, description="How long a file must stay unchanged to be taken.")
    scan_seconds: float = Field(default=5, gt=0, description="How often the whole inbox is listed.")
    readers: int | None = Field(default=None, ge=1, description="Reader processes; one a core if unset.", examples=[2])
    read_seconds: float = Field(default=1800, gt=0, description="The time limit for reading one file.")
    read_megabytes: int = Field(default=2048, ge=256, description="The memory limit of one reader.")
    max_file_megabytes: int = Field(default=500, ge=1, description="The largest file that is read or uploaded.")

    method: str = Field(default="combined", description="How cases are matched.")
    sure_probability: float = Field(default=0.95, gt=0, le=1, description="From here up a suggestion counts as sure.")
    auto_file_error: float | None = Field(
        default=None, gt=0, lt=0.5, description="Turns automatic filing on, at this error rate.", examples=[0.02]
    )
    auto_file_sample: float = Field(
        default=0.05, ge=0, le=1, description="The share of automatic filings that go to a clerk instead."
    )

    train_at: TimeOfDay = Field(default=time(2, 0), description="When the nightly training starts.")
    train_minutes: float = Field(default=240, gt=0, description="The time limit of a training run.")
    train_megabytes: int = Field(default=12288, ge=1024, description="The memory limit of a training run.")
    models_kept: int = Field(default=5, ge=2, description="How many models are kept to roll back to.")

    backup_folder: Path | None = Field(
        default=None, description="Turns the daily backup on; choose another disk.", examples=["/var/backups/mtc"]
    )
    backup_at: TimeOfDay = Field(default=time(4, 0), description="When the daily backup starts.")
    backups_kept: int = Field(default=14, ge=1, description="How many daily backups are kept.")

    @model_validator(mode="before")
    @classmethod
    def _place_in_home(cls, given: dict[str, Any]) -> dict[str, Any]:
        home = Path(given["home"]).expanduser().absolute()
        values = {"inbox": "inbox", "database_url": "sqlite:///mtc.db", **given, "home": home}
        for name in ("inbox", "backup_folder"):
            if isinstance(values.get(name), str | Path):
                values[name] = home / Path(values[name]).expanduser()
        if relative := re.fullmatch(r"sqlite:///([^/].*)", str(values["database_url"])):
            values["database_url"] = f"sqlite:///{quote(str(home))}/{relative[1]}"
        return values

    @field_validator("database_url")
    @classmethod
    def _name_a_known_database(cls, url: str) -> str:
        url = re.sub(r"^postgres(ql)?(\+psycopg2?)?://", "postgresql://", url.strip())
        if not url.startswith(("postgresql://", "sqlite:////")):
            raise ValueError("it must begin with postgresql:// or sqlite:///")
        # The rest of such a password would be taken for the host, and shown in errors.
        if url.startswith("postgresql://") and url.count("@") > 1:
            raise ValueError("write an @ in the password as %40")
        return url

    @model_validator(mode="after")
    def _keep_records_out_of_the_inbox(self) -> "Settings":
        # Whatever lies in the inbox is taken for mail and removed.
        for folder in (self.originals, self.models, self.backup_folder):
            if folder and folder.resolve().is_relative_to(self.inbox.resolve()):
                raise InputError("The inbox {inbox} must not hold {folder}.", inbox=str(self.inbox), folder=str(folder))
        return self

    @property
    def originals(self) -> Path:
        return self.home / "originals"

    @property
    def scratch(self) -> Path:
        """The daemon's temporary files; it empties the folder when it starts."""
        return self.home / "tmp"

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
    written = {name: value for name, value in read_settings_file(home).items() if value != ""}
    try:
        return Settings.model_validate({**written, **overrides, "home": home})
    except ValidationError as error:
        # A mistyped name is the likelier cause of whatever else is wrong.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        name = str(problem["loc"][0])
        source = _PREFIX + name.upper() if name in overrides else f"{name} in {home / SETTINGS_FILE}"
        if problem["type"] != "extra_forbidden":
            why = problem["msg"].removeprefix("Value error, ")
            raise InputError("The setting {source} is wrong: {why}.", source=source, why=why) from None
        nearest = get_close_matches(name.lower(), Settings.model_fields, n=1, cutoff=0)[0]
        raise InputError("There is no setting {source}; the nearest is {name}.", source=source, name=nearest) from None


def read_settings_file(home: Path) -> dict[str, Any]:
    path = home / SETTINGS_FILE
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise InputError("{path} is not valid TOML: {why}.", path=str(path), why=str(error)) from None
