"""The concept questions, in Chromium."""

import pytest
from playwright.sync_api import expect

from course_tools.questions.bank import get_bank_path, read_questions
from course_tools.questions.variants import draw_variant
from tests.lessons.pages import ROOT
from tests.site.accessibility import find_serious_violations
from tests.site.pages import MOBILE_OPTIONS

LESSON = "book/regression/06-normal-equations"
BANK = read_questions(ROOT / get_bank_path(6))


def submit_number(question, response):
    question.get_by_role("textbox").fill(str(response))
    question.get_by_role("textbox").press("Enter")
    return question.get_by_role("status")


def test_each_option_gets_its_own_explanation(open_page):
    page = open_page(LESSON, **MOBILE_OPTIONS)
    question = page.locator("#question-indicator-coefficient")
    check, status = question.get_by_role("button", name="Check"), question.get_by_role("status")
    check.tap()
    expect(status).to_have_text("Choose an option first.")
    for option in sorted(BANK["indicator-coefficient"].options, key=lambda item: item.is_correct):
        expect(question.get_by_text("Solved")).to_be_hidden()
        question.get_by_label(option.text).press("Space")
        expect(status).to_be_empty()
        check.press("Enter")
        expect(status).to_contain_text(option.explanation[:40])
        expect(status).to_contain_text("is correct" if option.is_correct else "is incorrect")
    assert find_serious_violations(page, include="#question-indicator-coefficient") == []
    page.reload()
    expect(question.get_by_text("Solved")).to_be_visible()


def test_new_numbers_have_their_own_answer_and_mistakes(open_page):
    question = open_page(LESSON).locator("#question-r-squared-from-residuals")
    for seed in [*range(8), 0]:
        variant = draw_variant(BANK["r-squared-from-residuals"], str(seed))
        for explanation, value in variant.mistakes.items():
            expect(submit_number(question, f"{value:.2f}")).to_contain_text(explanation)
        expect(submit_number(question, f"{variant.answer + 0.011}")).to_contain_text("Not yet")
        expect(submit_number(question, f"{variant.answer:.2f}")).to_contain_text("Correct.")
        question.get_by_role("button", name="New numbers").click()
        expect(question.get_by_role("textbox")).to_be_focused()


def test_numbers_are_read_as_people_type_them(open_page):
    page = open_page(LESSON)
    spellings = {
        0.25: [
            "0.25",
            " .25 ",
            "0,25",
            "0,250",
            "+0.25",
            "1/4",
            "1 / 4",
            "25%",
            "2.5E-1",
            "０.２５",
            "¼",
        ],
        -1234.5: ["-1234.5", "−1234.5", "– 1234,5", "-1,234.5", "-1 234.5", "-1 234,5"],
    }
    for expected, texts in spellings.items():
        assert page.evaluate("texts => texts.map(parseNumber)", texts) == [expected] * len(texts)
    question = page.locator("#question-r-squared-from-residuals")
    expect(submit_number(question, "1,250")).to_have_text("1,250 is ambiguous. Type 1250 or 1.250.")
    for text in ["", "abc", "0x10", "1/2/3", "1.2.3", "<b>1</b>", "1½"]:
        expect(submit_number(question, text)).to_contain_text("Type a number")


@pytest.mark.parametrize("name", ["residuals-orthogonal", "r-squared-from-residuals"])
def test_answer_unfolds_without_javascript(open_page, name):
    question = open_page(LESSON, java_script_enabled=False).locator(f"#question-{name}")
    question.get_by_text("Answer", exact=True).click()
    expect(question.locator(".explanation.correct")).to_be_visible()
