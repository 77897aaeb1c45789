PYTHON ?= python3
VENV ?= .venv
# Spark's launcher looks for its own files through the `python3` on the PATH.
RUN = PATH="$(abspath $(VENV))/bin:$$PATH" SPARK_LOCAL_IP=127.0.0.1

.PHONY: demo test lint tools

demo: $(VENV)/.installed
	$(RUN) spark-submit jobs/classify_corpus.py --output out/demo --overwrite
	@echo
	$(RUN) idiomspark kwic out/demo --idiom "hit the roof"

test: $(VENV)/.installed-dev
	$(RUN) pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.installed-dev
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

tools:
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else "idiomspark needs Python 3.11, 3.12 or 3.13; name one with PYTHON=")'
	@$(PYTHON) -m idiomspark.spark.java

$(VENV)/.installed: pyproject.toml | tools
	$(PYTHON) -m venv "$(VENV)"
	$(RUN) python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | tools
	$(PYTHON) -m venv "$(VENV)"
	$(RUN) python -m pip install --quiet --editable '.[dev]'
	@touch $@ "$(VENV)/.installed"
