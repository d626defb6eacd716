import pytest

from tests.course_tools.book.sample_book import create_book


@pytest.fixture
def book(tmp_path):
    return create_book(tmp_path)
