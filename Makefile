PYTHON ?= python3
BIN := .venv/bin
FIRMWARE := $(wildcard firmware boards channels tools_registry apps ui agent memory drivers system)

INSTALL := install --quiet --disable-pip-version-check

BOARD ?= tab5
# A test spends about half of its time waiting for the device.
JOBS ?= $(shell expr 2 \* $$(nproc))

.PHONY: run sim sanitize cross-vms firmware flash cross test test-quick test-model test-peers torture lint bench screenshots docs lock clean

run: sim  ## Start the simulator, with a model, and open its page
	@$(BIN)/tabclaw sim $(ARGS)

sim: .venv/installed  ## Build the simulator, leaving .venv/bin/tabclaw
	@$(BIN)/python -m tabclaw.sim.build

firmware: .venv/installed  ## Build build/tab5 for the device (BOARD=tab5x for revision 3 silicon)
	@$(BIN)/python -m tabclaw.tab5.build $(BOARD)

flash: firmware  ## Write it to the Tab5 on USB, keeping the owner's files (PORT=...)
	@$(BIN)/tabclaw flash build/$(BOARD) $(if $(PORT),--port $(PORT))

cross: .venv/installed  ## Compile the portable C for RV32, and check the partition table
	@$(BIN)/python -m tabclaw.tab5.cross

test: sim .venv/installed-dev  ## Run the tests on real MicroPython
	$(BIN)/pytest -n $(JOBS) --dist worksteal $(ARGS)

test-quick: sim .venv/installed-dev  ## Run only the tests that boot no device
	$(BIN)/pytest -q -n $(JOBS) --dist worksteal -m 'not (boots or stock or model or peers)' $(ARGS)

test-model: sim .venv/installed-whisper  ## Run the tests that need the real local model, or Whisper
	$(BIN)/pytest -m model $(ARGS)

test-peers: sim .venv/installed-dev build/peers/installed  ## Chat through Synapse, and run the services' SDKs against the test servers
	$(BIN)/pytest -m peers tests/channels/services $(ARGS)

torture: sim .venv/installed-dev  ## Power cuts, faults, fuzzing and a soak, in full
	TORTURE=1 $(BIN)/pytest -n $(JOBS) --dist worksteal tests/torture tests/unattended $(ARGS)

sanitize: sim .venv/installed-dev  ## Run the bad apps with the app VMs under ASan and UBSan
	$(BIN)/python -m tests.apps.runtime.sanitize -q -n $(JOBS) $(ARGS)

cross-vms: sim  ## Build the app VMs for RV32
	$(MAKE) -s -j$$(nproc) -f drivers/appvm/interpreter/Makefile BUILD=build/vms-rv32 \
		MPY_DIR=$$($(BIN)/python -c 'from tabclaw.sim import sources; print(sources.micropython())') \
		CROSS_COMPILE=riscv64-unknown-elf- \
		TARGET_FLAGS='--specs=picolibc.specs -march=rv32imafc -mabi=ilp32f' > /dev/null
	@riscv64-unknown-elf-size build/vms-rv32/vms.o

bench: sim .venv/installed-dev  ## Print each speed and size figure beside its target
	@$(BIN)/pytest -q -o python_files='bench_*.py' -o python_functions='test_* bench_*' tests/bench $(ARGS)

screenshots: sim .venv/installed-dev  ## Picture every screen in build/screenshots, and renew docs/images
	$(BIN)/pytest -q tests/ui/screenshots*.py $(ARGS)

docs: sim .venv/installed-dev  ## Renew the pages that are generated from the code
	$(BIN)/python -m tests.docs.references

lock:  ## Renew constraints.txt, after a change to the pins in pyproject.toml
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip $(INSTALL) '.[dev]'
	{ echo '# Written by `make lock`.'; build/lock/bin/pip freeze --exclude tabclaw; } > constraints.txt
	rm -rf build/lock

lint: .venv/installed-dev  ## Style, types, import direction and MicroPython 1.29 syntax
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=typings $(BIN)/mypy --cache-dir .mypy_cache/firmware $(FIRMWARE)
	MYPYPATH=typings:apps/examples/blocks $(BIN)/mypy --cache-dir .mypy_cache/blocks apps/examples/blocks/*.py
	MYPYPATH=host $(BIN)/mypy --cache-dir .mypy_cache/host -p tabclaw
	$(BIN)/lint-imports --no-cache
	find $(FIRMWARE) -name '*.py' | xargs -n 1 -P 4 $(BIN)/mpy-cross -o /dev/null

clean:
	rm -rf .venv build dist

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tabclaw needs Python 3.11 or newer: run make PYTHON=python3.11")'
	@echo "Installing the host tools into .venv"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip $(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the test tools into .venv"
	@$(BIN)/pip $(INSTALL) --no-compile --constraint constraints.txt --editable '.[dev]'
	@touch $@

.venv/installed-whisper: .venv/installed-dev
	@echo "Installing PyTorch and Transformers into .venv, to run Whisper"
	@$(BIN)/pip $(INSTALL) --constraint constraints.txt --editable '.[whisper]'
	@touch $@

build/peers/installed: tests/channels/services/peers/requirements.txt
	@echo "Installing Synapse and the chat services' SDKs into build/peers"
	@$(PYTHON) -m venv build/peers
	@build/peers/bin/pip $(INSTALL) --requirement $<
	@npm install --silent --ignore-scripts --prefix build/peers @wecom/aibot-node-sdk@1.0.7
	@touch $@
