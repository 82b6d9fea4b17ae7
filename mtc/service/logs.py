"""Logs on standard error: one JSON object a line, or plain lines on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

from mtc.intake.child import describe_fault
from mtc.settings import Settings

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
# These describe every file event, job or statement, whatever our own level.
_TALKATIVE = ("watchdog", "procrastinate", "filelock", "asyncio", "multipart", "python_multipart")


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        level, message = record.levelname.lower(), record.getMessage().strip()
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info and record.exc_info[1]:
            fields["fault"] = describe_fault(record.exc_info[1])
        if self._as_json:
            time = moment.isoformat(timespec="milliseconds")
            line = {"time": time, "level": level, "logger": record.name, "message": message, **fields}
            return json.dumps(line, ensure_ascii=False, default=str)
        details = "".join(f" {name}={value!r}" for name, value in fields.items())
        return f"{moment.astimezone():%H:%M:%S} {level:7} {message}{details}"


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=not sys.stderr.isatty()))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))
