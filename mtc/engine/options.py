"""What an engine is built for."""

from dataclasses import dataclass

from mtc.engine.matchers import MATCHERS
from mtc.errors import InputError

COMBINED = "combined"
COMBINED_MATCHERS = ("fuzzy", "svm-pair", "hmm-lda")


def methods() -> list[str]:
    variants = [f"{name}:{variant}" for name, kind in MATCHERS.items() for variant in kind.variants if variant]
    return [COMBINED, *MATCHERS, *variants]


@dataclass(frozen=True)
class EngineOptions:
    language: str = "pl"
    method: str = COMBINED
    # Scored as well, though the method does not need them, so that one replay can compare several methods.
    extra_matchers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.method not in methods():
            raise InputError(
                "There is no method {method}; choose from {known}.", method=self.method, known=", ".join(methods())
            )

    @property
    def matchers(self) -> tuple[str, ...]:
        own = COMBINED_MATCHERS if self.method == COMBINED else (self.method,)
        return tuple(dict.fromkeys(own + self.extra_matchers))
