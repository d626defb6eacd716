"""Exporting and importing the reader's work, and showing it on the front page's map."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

# Exported by the first version of the site to store work. It must never change.
SAVED_PATH = Path(__file__).with_name("progress-version-1.json")
KEY = "6/ex-code-normal-equations"


def encode_items(items, **fields):
    return json.dumps(
        {"type": "lectures-lib progress", "version": 1, "items": items} | fields
    ).encode()


def import_file(page, content):
    status = page.locator(".progress-panel [role=status]")
    status.evaluate("element => element.replaceChildren()")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import progress").press("Enter")
    chooser.value.set_files(
        {"name": "work.json", "mimeType": "application/json", "buffer": content}
    )
    expect(status).not_to_be_empty()
    return status.inner_text()


def export_items(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export progress").click()
    return json.loads(download.value.path().read_bytes())["items"]


@pytest.mark.usefixtures("require_runtime")
def test_saved_work_opens_whole(open_page, site_url):
    page, saved = open_page("book/index"), json.loads(SAVED_PATH.read_bytes())["items"]
    import_file(page, SAVED_PATH.read_bytes())
    assert export_items(page) == saved
    # A renamed question or exercise would no longer be counted.
    expect(page.locator(".progress-panel")).to_contain_text(f"solved {len(saved)} of")
    page.goto(f"{site_url}book/regression/06-normal-equations.html#ex-code-normal-equations")
    lines = page.locator("#ex-code-normal-equations .cm-line")
    expect(lines).to_have_text(saved[KEY]["code"].splitlines(), timeout=45_000)


def test_item_in_the_first_storage_layout_is_read(open_page):
    page = open_page("book/index")
    page.evaluate(f"""localStorage["progress:/html/:{KEY}"] = '{{"code":"x","done":true}}'""")
    assert export_items(page) == {KEY: {"code": "x", "done": True}}


def test_import_merges_and_asks_before_replacing_code(open_page):
    page = open_page("book/index")
    import_file(page, encode_items({KEY: {"code": "mine", "done": True}}))
    expect(page.locator(".course-map li", has_text="6. Multiple")).to_contain_text("1/7 solved")
    other = {KEY: {"code": "other"}, "99/unknown": {"code": "kept"}}
    for answer, code in [("dismiss", "mine"), ("accept", "other")]:
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        import_file(page, b"\xef\xbb\xbf" + encode_items(other) + b"\r\n")
        assert export_items(page) == other | {KEY: {"code": code, "done": True}}


def test_bad_file_is_refused_and_changes_nothing(open_page):
    page, valid = open_page("book/index"), {KEY: {"code": "new"}}
    for content, cause in [
        (b"", "not the UTF-8 JSON file"),
        (encode_items(valid)[:-5], "incomplete"),
        (b'{"cells": []}', "not the UTF-8 JSON file"),
        (encode_items(valid, version=2), "version 2"),
        (encode_items([]), "no items"),
        (encode_items(valid | {"<b>x</b>": {"code": 5}}), "item <b>x</b> is malformed"),
        (b" " * 5_000_001, "larger than 5 MB"),
    ]:
        assert cause in import_file(page, content)
    assert export_items(page) == {}
