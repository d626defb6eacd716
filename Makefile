PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/installed

.PHONY: serve book lab pdf test test-fast lint snapshots mutants seeds accuracy bench bench-site lock

serve: book
	@echo "The book is at http://localhost:$(PORT)"
	@$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

book: $(READY)
	$(BIN)/jupyter-book build .

lab: book
	$(BIN)/course lab

pdf: $(READY)
	@command -v latexmk >/dev/null || { echo "This needs XeLaTeX: see book/guides/instructors.md"; exit 1; }
	$(BIN)/jupyter-book build . --builder pdflatex --path-output _build/pdf
	cp _build/pdf/_build/latex/book.pdf _build/book.pdf

test: book
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -rs

test-fast: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m "not slow" lectures_lib tests

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

snapshots: $(READY)
	$(BIN)/pytest book --numprocesses auto --refresh-snapshots

mutants: $(READY)
	$(BIN)/python -m scripts.mutate

seeds: $(READY)
	$(BIN)/python -m scripts.reseed

accuracy: $(READY)
	$(BIN)/python -m benchmarks.accuracy "$(NIST)"

bench: $(READY)
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed $(ROWS)

bench-site: book
	$(BIN)/python -m benchmarks.site

lock:
	echo '-e .[book,grading,lab,dev]' | uv pip compile - --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@
