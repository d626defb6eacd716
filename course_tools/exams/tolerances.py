"""State the rule "less than one unit of the last decimal" as a closed interval."""

from decimal import Decimal

from course_tools.questions.variants import NumericalVariant, format_value

# Both services accept the ends of an interval. The lesson pages use the same factor.
_MARGIN_FACTOR = Decimal("0.999")
# Enough that rounding the centre moves neither end to a whole unit from the answer.
_EXTRA_DECIMALS = 4


def get_interval(variant: NumericalVariant, value: float) -> tuple[Decimal, Decimal]:
    """Return the centre and the margin of the responses that match `value`.

    `value` is the variant's answer or a mistake's value. A whole-number answer has no margin.
    """
    if not variant.decimals and value == variant.answer:
        return Decimal(round(value)), Decimal(0)
    centre = Decimal(format_value(value, f".{variant.decimals + _EXTRA_DECIMALS}f")).normalize()
    return centre, _MARGIN_FACTOR * Decimal(repr(variant.tolerance))


def format_rounded(variant: NumericalVariant, value: float) -> str:
    """Format `value` to the decimals that the question asks for."""
    text = format_value(value, f".{variant.decimals}f")
    return text.replace("-", "−" if float(text) else "")


def format_accepted_range(variant: NumericalVariant) -> str:
    """Describe the right responses for a person, with one more decimal than a response has."""
    if not variant.decimals:
        return "exactly"
    centre, margin = get_interval(variant, variant.answer)
    unit = Decimal(1).scaleb(-variant.decimals - 1)
    lower = (centre - margin).quantize(unit, "ROUND_CEILING")
    upper = (centre + margin).quantize(unit, "ROUND_FLOOR")
    return f"{lower:f} to {upper:f}".replace("-", "−")
