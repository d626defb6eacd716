"""Draw a question's variants so that copying from another version does not help."""

from collections.abc import Iterator, Sequence
from functools import cache

from course_tools.exams.models import BankEntry, Exposure, format_content
from course_tools.exams.options import ExamError
from course_tools.questions.bank import Kind, QuestionError
from course_tools.questions.variants import (
    PAGE_SEEDS,
    ChoiceVariant,
    NumericalVariant,
    Variant,
    draw_variant,
)

_MAX_CANDIDATE_COUNT = 100


def draw_versions(entry: BankEntry, seed: str, version_count: int) -> tuple[Variant, ...]:
    """Draw a variant for each version. A version does not depend on `version_count`."""
    try:
        variants = tuple(_iter_versions(entry, f"{seed}:{entry.lesson}", version_count))
    except QuestionError as error:
        raise ExamError(f"{entry.path}: {error}") from error
    for variant in variants:
        # The bank's second routes import SciPy and statsmodels, which would double the run time.
        if isinstance(variant, NumericalVariant) and not entry.is_tested:
            _verify_answer(entry, variant)
    return variants


def _iter_versions(entry: BankEntry, seed: str, version_count: int) -> Iterator[Variant]:
    question = entry.question

    @cache
    def draw_candidate(index: int) -> Variant:
        return draw_variant(question, f"{seed}:{index}")

    if draw_candidate(0) != draw_variant(question, f"{seed}:0"):
        raise ExamError(f"{entry.location}: one seed gave two variants. Draw numbers from `rng`.")
    page_prompts = set()
    if entry.exposure is Exposure.PAGE and question.kind is Kind.NUMERICAL:
        page_prompts = {draw_variant(question, page_seed).prompt for page_seed in PAGE_SEEDS}
    previous: list[Variant] = []
    for _ in range(version_count):
        costs = {}
        for index in range(_MAX_CANDIDATE_COUNT):
            candidate = draw_candidate(index)
            costs[index] = (*_count_repeats(candidate, previous), candidate.prompt in page_prompts)
            if not any(costs[index]):
                break
        previous.append(draw_candidate(min(costs, key=costs.__getitem__)))
        yield previous[-1]


def _count_repeats(candidate: Variant, previous: list[Variant]) -> tuple[int, int, int]:
    """Count equal answers in the adjacent version and in all versions, and then equal texts."""
    compared_variants = previous
    if isinstance(candidate, ChoiceVariant):
        # Once every letter has been the answer, each is available again.
        compared_variants = previous[len(previous) - len(previous) % len(candidate.options) :]
    content = format_content(candidate)
    return (
        sum(_has_same_answer(candidate, variant) for variant in previous[-1:]),
        sum(_has_same_answer(candidate, variant) for variant in compared_variants),
        sum(format_content(variant) == content for variant in previous),
    )


def _has_same_answer(first: Variant, second: Variant) -> bool:
    if isinstance(first, NumericalVariant) and isinstance(second, NumericalVariant):
        return abs(first.answer - second.answer) < first.tolerance + second.tolerance
    if isinstance(first, ChoiceVariant) and isinstance(second, ChoiceVariant):
        return first.correct_index == second.correct_index
    return first.prompt == second.prompt


def _verify_answer(entry: BankEntry, variant: NumericalVariant) -> None:
    if variant.recompute is None:
        return
    try:
        recomputed = float(variant.recompute())
    except Exception as error:
        raise ExamError(
            f"{entry.location}: recompute(): {type(error).__name__}: {error}"
        ) from error
    if not abs(recomputed - variant.answer) < variant.tolerance / 10:  # also true of NaN
        raise ExamError(
            f"{entry.location}: answer={variant.answer:.10g}, but recompute() returns "
            f"{recomputed:.10g}, for the prompt {variant.prompt!r}"
        )


def count_distinct_answers(variants: Sequence[Variant]) -> int:
    """Count the variants whose answer no earlier variant accepts."""
    return sum(
        not any(_has_same_answer(variant, earlier) for earlier in variants[:index])
        for index, variant in enumerate(variants)
    )
