PYTHON ?= python3
BIN := .venv/bin
# setuptools prints a warning for every editable install of this layout.
INSTALL := PYTHONWARNINGS="ignore:Editable installation" $(BIN)/python -m pip install --quiet -e .
# Fails with the cause and the advice that follows it. Any Python can run it, even 2.
CHECK_VERSION := -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
	"kappawatch needs Python 3.11 or newer, and this is %d.%d. " % sys.version_info[:2] + sys.argv[1])'
CHECK_VENV := $(BIN)/python $(CHECK_VERSION) "Delete .venv, which was made with it, and try again."

AXE_VERSION := 4.14.1
AXE := .venv/axe-core-$(AXE_VERSION).stamp

.PHONY: run demo test axe lint bench pins check-pins check-lowest

run: .venv/run.stamp
	@$(BIN)/kappawatch serve $(ARGS)

demo: .venv/run.stamp
	@$(BIN)/kappawatch demo $(ARGS)

# Three workers fill two cores, since many tests wait for a server.
test: .venv/dev.stamp $(AXE)
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal -m "not label_studio" $(ARGS)

axe: $(AXE)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ROWS chooses some, as in: make bench ROWS="trickle recompute"
bench: .venv/dev.stamp
	@$(BIN)/python -m benchmarks.table $(ROWS)

# Rewrites the pinned versions after a change to the dependencies in pyproject.toml.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins: .venv/dev.stamp
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra dev -c requirements.txt -o requirements-dev.txt
	@$(MAKE) --no-print-directory check-pins

# Packages drop their wheels for Intel Macs first. Cap one that has, as pyproject.toml does for cryptography.
check-pins: .venv/dev.stamp
	@for python in 3.11 3.12 3.13 3.14; do \
		$(BIN)/uv pip compile requirements.txt requirements-dev.txt --quiet --no-deps --only-binary :all: \
			--python-platform x86_64-apple-darwin --python-version $$python >/dev/null \
			|| { echo "A pinned package has no wheel for Python $$python on Intel Macs." >&2; exit 1; }; \
	done
	@echo "Every pinned package has a wheel for Intel Macs."

# Runs the product with the oldest version of each dependency that pyproject.toml allows.
LOWEST := .venv/lowest
check-lowest: .venv/dev.stamp
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable .
	$(LOWEST)/bin/python tests/import_all.py
	$(LOWEST)/bin/kappawatch --help >/dev/null
	KAPPAWATCH_DATABASE_URL=sqlite:// $(LOWEST)/bin/kappawatch migrate

$(BIN)/python:
	@$(PYTHON) $(CHECK_VERSION) "Name a newer one, as in: make run PYTHON=python3.13"
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/run.stamp: pyproject.toml requirements.txt | $(BIN)/python
	@$(CHECK_VENV)
	@echo "Installing kappawatch into .venv"
	@$(INSTALL) -r requirements.txt
	@touch $@

.venv/dev.stamp: pyproject.toml requirements-dev.txt | $(BIN)/python
	@$(CHECK_VENV)
	@echo "Installing kappawatch and its test tools into .venv"
	@$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt uv
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --editable . --requirement requirements-dev.txt
	@touch $@

# The accessibility check's script. Without npm the other tests still run, and that one skips.
$(AXE): | $(BIN)/python
	@if command -v npm >/dev/null; then \
		cd .venv && package=$$(npm pack --loglevel error axe-core@$(AXE_VERSION)) \
			&& tar -xzf $$package --strip-components 1 package/axe.min.js && rm -f $$package axe-core-*.stamp && touch $(@F); \
	else echo "axe-core was not fetched, since npm is not installed."; fi

include tests/label_studio.mk
