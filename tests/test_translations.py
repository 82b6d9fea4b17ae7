"""Every sentence that can reach a page has its Polish."""

import ast
import builtins
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

import mtc
from mtc.messages import Message, translations

PACKAGE = Path(mtc.__file__).parent


@cache
def carriers():
    """The names of `Message` and of the kinds of `MtcError`, each of which takes a sentence first."""
    source = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    errors = re.findall(r"^class (\w+Error)\((\w+)\)", source, re.MULTILINE)
    return {"Message", *(name for name, base in errors if not hasattr(builtins, base))}


def literals_in_code(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in carriers() and node.args:
            first = node.args[0]
            choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)
            yield from (choice.value for choice in choices if isinstance(choice, ast.Constant))


def literals_in_template(source):
    for _, function, strings in extract_from_ast(Environment().parse(source), ("_", "ngettext"), babel_style=False):
        yield strings[:2] if function == "ngettext" else strings[0]


@cache
def sentences():
    """Each with a file that uses it; a plural is a pair."""
    readers = {"*.py": literals_in_code, "*.html": literals_in_template}
    return {
        sentence: str(path.relative_to(PACKAGE))
        for pattern, read in readers.items()
        for path in sorted(PACKAGE.rglob(pattern))
        for sentence in read(path.read_text(encoding="utf-8"))
    }


@cache
def polish():
    found = defaultdict(set)
    for path in sorted((PACKAGE / "locale" / "pl").glob("*.po")):
        with path.open("rb") as source:
            for entry in read_po(source, locale="pl", abort_invalid=True):
                if entry.id and entry.string and not entry.fuzzy:
                    found[entry.id].add(entry.string)
    return dict(found)


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def test_every_sentence_is_translated():
    assert len(sentences()) > 300
    assert {sentence: path for sentence, path in sentences().items() if sentence not in polish()} == {}


def test_translations_keep_the_placeholders():
    for english, versions in polish().items():
        for version in versions:
            is_plural = isinstance(english, tuple)
            assert not is_plural or len(version) == 3, english
            for form in version if is_plural else [version]:
                assert placeholders(form) == placeholders(english[0] if is_plural else english), form


def test_no_sentence_repeats_the_ending_of_a_polish_date():
    assert Message("{day:date}", day="2027-01-07").render("pl") == "7 stycznia 2027 r."
    assert [versions for versions in polish().values() if re.search(r":date}(\.| r\.)", str(versions))] == []


def test_the_catalogues_agree_with_each_other():
    assert {english: versions for english, versions in polish().items() if len(versions) > 1} == {}


@pytest.mark.parametrize(
    ("count", "expected"), [(1, "strona"), (2, "strony"), (5, "stron"), (12, "stron"), (22, "strony"), (101, "stron")]
)
def test_polish_has_three_plural_forms(count, expected):
    assert translations("pl").ngettext("{count} page", "{count} pages", count) == f"{{count}} {expected}"
