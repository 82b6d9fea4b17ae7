"""The papers' methods as settings of one pipeline, written as in `svm,terms=nouns,weights=ltu,top=1000`."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mtc.errors import InputError
from mtc.evaluation.categories.classifiers import CLASSIFIERS
from mtc.text.weighting import Scheme

TermKind = Literal["forms", "lemmas", "nouns", "nouns-verbs"]


class Pipeline(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    terms: TermKind = "lemmas"
    stoplist: bool = False
    ngrams: int = Field(1, ge=1, le=3)
    # Keep this many terms: the most frequent, or those with the highest chi-square.
    top: int | None = Field(None, ge=1)
    chi2: int | None = Field(None, ge=1)
    weights: Scheme = "tfidf"
    # How much a sentence gains by its likeness to the title, and by the importance of its terms.
    k1: float = Field(0, ge=0, le=100)
    k2: float = Field(0, ge=0, le=100)


def parse_classifier(written: str) -> tuple[str, Pipeline]:
    name, *settings = re.split(r"[\s,:]+", written.strip().lower())
    if name not in CLASSIFIERS:
        raise InputError("There is no classifier {name}; choose from {known}.", name=name, known=", ".join(CLASSIFIERS))
    values = {key: value if sign else "yes" for key, sign, value in (part.partition("=") for part in settings if part)}
    if unknown := next((key for key in values if key not in Pipeline.model_fields), None):
        known = ", ".join(Pipeline.model_fields)
        raise InputError("A classifier has no setting {name}; choose from {known}.", name=unknown, known=known)
    try:
        return name, Pipeline.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError("The classifier's {name} is wrong: {why}.", name=first["loc"][0], why=first["msg"]) from None
