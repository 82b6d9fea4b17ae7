"""What an engine is built for."""

from collections.abc import Iterable
from dataclasses import dataclass

from mtc.engine.matchers import MATCHERS
from mtc.errors import InputError

COMBINED = "combined"
_COMBINED_MATCHERS = ("fuzzy", "svm-pair", "hmm-lda")


def matchers_of(method: str) -> tuple[str, ...]:
    name, _, variant = method.partition(":")
    if method == COMBINED:
        return _COMBINED_MATCHERS
    if name in MATCHERS and variant in ("", *MATCHERS[name].variants):
        return (method,)
    variants = [f"{name}:{each}" for each in MATCHERS[name].variants if each] if name in MATCHERS else []
    known = ", ".join(variants or [COMBINED, *MATCHERS])
    raise InputError("There is no method {method}; choose from {known}.", method=method, known=known)


def expand_methods(names: Iterable[str]) -> list[str]:
    """`all` stands for the default and every matcher."""
    return list(dict.fromkeys(each for name in names for each in ([COMBINED, *MATCHERS] if name == "all" else [name])))


@dataclass(frozen=True)
class EngineOptions:
    language: str = "pl"
    method: str = COMBINED
    # Scored as well, though the method does not need them, so that one replay can compare several methods.
    extra_matchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        matchers_of(self.method)

    @property
    def matchers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(matchers_of(self.method) + self.extra_matchers))
