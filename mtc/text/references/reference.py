"""What a finder returns, and how two references are compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mtc.text.folding import fold
from mtc.text.signs import sign_key

_ENDING = re.compile(r"(?<=...)i?(?:ego|ej|ym|m|a|e|y|u|i)$")
_REGNAL_NUMBER = re.compile("[ivx]+")


@dataclass(frozen=True, slots=True)
class Reference:
    kind: str
    value: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return reference_key(f"{self.kind}:{self.value}")


@lru_cache(maxsize=4096)
def reference_key(reference: str) -> str:
    """The same for every spelling of a reference that is given as "kind:value"."""
    kind, _, value = reference.partition(":")
    match kind:
        case "sign":
            return f"sign:{sign_key(value)}"
        case "address":
            return f"address:{_address_key(fold(value))}"
        case "other_sign":
            return f"other_sign:{'.'.join(re.findall(r'[a-z]+|[0-9]+', fold(value)))}"
    return f"{kind}:{''.join(fold(value).split())}"


def _address_key(address: str) -> str:
    """The stem of the street's last word and the house: first names and titles are often left out."""
    street, _, house = address.rpartition(" ")
    words = [word for word in re.findall("[a-z]+", street) if not _REGNAL_NUMBER.fullmatch(word)]
    stem = _ENDING.sub("", words[-1].replace("rynku", "rynek")) if words else ""
    # The day tells 1 Maja from 3 Maja.
    return " ".join([*re.findall("[0-9]+", street), stem, house])
