"""Every term that a lesson defines has a glossary entry."""

import re

import pytest

from tests.lessons.core_path import CODE_CELL
from tests.lessons.pages import BOOK, CODE_EXERCISE, LESSONS

GLOSSARY = (BOOK / "reference/glossary.md").read_text(encoding="utf-8")
HEADWORD_LINES = re.findall(r"^(\S.*)\n: ", GLOSSARY, re.MULTILINE)


def split_synonyms(text):
    """Split "Log-odds, or logit" or "Mean squared error (MSE)" into comparable singular forms."""
    parts = re.split(r", or |, |[()]", " ".join(text.lower().split()))
    return {part.strip().replace("-", " ").removesuffix("s") for part in parts if part.strip()}


def list_defined_terms(text):
    """A bold phrase is a term, unless it is a lead-in, which ends in punctuation."""
    prose = re.sub(r"`[^`\n]+`", "", CODE_CELL.sub("", CODE_EXERCISE.sub("", text)))
    phrases = re.findall(r"\*\*(.+?)\*\*", prose, re.DOTALL)
    return [phrase for phrase in phrases if phrase[-1] not in ".:?," and phrase != "Builds on"]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_defined_terms_are_in_the_glossary(lesson):
    headwords = set().union(*map(split_synonyms, HEADWORD_LINES))
    terms = list_defined_terms(lesson.read_text(encoding="utf-8"))
    assert terms
    assert [term for term in terms if not split_synonyms(term) & headwords] == []


def test_glossary_is_sorted_without_duplicates():
    keys = [re.sub(r"[^a-z0-9 ]", " ", line.lower()).split() for line in HEADWORD_LINES]
    assert keys == sorted(keys)
    assert len(set(HEADWORD_LINES)) == len(HEADWORD_LINES)
