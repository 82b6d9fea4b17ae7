import pytest

from mtc.intake.readers import read_file
from tests.support import require


@pytest.fixture
def read(tmp_path):
    """Reads bytes from a file whose name tells nothing of its type."""

    def read_bytes(data, name="file.bin", **options):
        path = tmp_path / "file.bin"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_file(path, name, **options)

    return read_bytes


@pytest.fixture
def tesseract():
    return require("tesseract")
