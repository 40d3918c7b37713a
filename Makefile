# Every target installs what it needs into build/. Simulated boards need root on x86-64 Debian or Ubuntu.
NAME ?= default
MAP ?= plugins/plugin_utils/data/version_map.yml
# The ansible-core of the scenario default: dev (2.19), core-2.16 or core-newest.
export CORE ?= dev

TOOLS := build/venv/tools
DEV := build/venv/dev
READY := $(DEV)/.ready $(foreach core,2.16 newest,build/venv/core-$(core)/.ready) build/python/3.6/.ready

export PATH := $(CURDIR)/$(DEV)/bin:$(PATH)
export ANSIBLE_HOME := $(CURDIR)/build/ansible
export MOLECULE_GLOB := molecule/*/molecule.yml
.DEFAULT_GOAL := test
.NOTPARALLEL:
.SECONDARY:
.PHONY: demo check test test-full lint sanity unit torch integration scenario benchmark generate addresses lock clean host-tools

demo: $(DEV)/.ready host-tools
	python -m simulator.demo

# Needs no root and no containers.
check: lint unit

test: host-tools check torch integration scenario

test-full: test
	$(MAKE) scenario NAME=storage
	$(MAKE) scenario NAME=broken
	$(MAKE) scenario NAME=build
	$(MAKE) scenario NAME=fleet
	$(MAKE) scenario NAME=legacy
	$(MAKE) scenario NAME=system
	$(MAKE) scenario NAME=default CORE=core-2.16
	$(MAKE) scenario NAME=default CORE=core-newest
	simulator/install-host-tools chromium qemu-system-x86
	pytest --numprocesses 2 --dist loadgroup -m slow tests/integration tests/steps
	pytest tests/slow

lint: $(DEV)/.ready
	ruff check .
	ruff format --check .
	mypy --package ansible_collections.edgeml.jetson.plugins
	mypy playbooks/callback_plugins playbooks/vars_plugins
	ansible-lint

sanity: $(READY)
	pytest tests/slow/test_packaging.py

unit: $(READY)
	pytest --numprocesses 2 tests/unit

torch: $(READY) host-tools
	pytest tests/torch

integration: $(READY) host-tools
	python -m simulator build nano xavier orin
	pytest --numprocesses 2 --dist loadgroup -m 'not slow' tests/integration tests/steps

scenario: $(READY) host-tools
	@[ $(NAME) != storage ] || simulator/install-host-tools qemu-system-x86
	molecule test --scenario-name $(NAME)

benchmark: $(DEV)/.ready host-tools
	python -m benchmarks.binary_info
	python -m benchmarks.verify
	python -m benchmarks.comparison

generate: $(DEV)/.ready
	python -m tools.generate

addresses: $(DEV)/.ready
	python -m tools.addresses $(MAP)

lock: $(TOOLS)/.ready
	for pair in tools:3.10 dev:3.12 core-2.16:3.12 core-newest:3.13; do \
	  $(TOOLS)/bin/uv pip compile --quiet --upgrade --generate-hashes --no-header --no-annotate \
	    --python-platform x86_64-manylinux_2_28 --python-version $${pair#*:} \
	    tests/requirements/$${pair%:*}.in --output-file tests/requirements/$${pair%:*}.txt || exit; \
	done

clean:
	if [ -e $(DEV)/.ready ] && command -v podman >/dev/null; then python -m simulator purge; fi
	rm -rf build

host-tools:
	@simulator/install-host-tools

$(TOOLS)/.ready: tests/requirements/tools.txt
	@python3 -c 'import ensurepip' 2>/dev/null || simulator/install-host-tools python3-venv
	python3 -m venv --clear $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --require-hashes --requirement $<
	touch $@

build/python/%/.ready: simulator/downloads/pythons.py | $(TOOLS)/.ready
	$(TOOLS)/bin/python simulator/downloads/pythons.py $* $(@D)
	touch $@

$(DEV)/.ready build/venv/core-2.16/.ready: build/python/3.12/.ready
build/venv/core-newest/.ready: build/python/3.13/.ready
build/venv/%/.ready: tests/requirements/%.txt
	$(TOOLS)/bin/uv venv --quiet --clear --python $(dir $(filter build/python/%,$^))bin/python3 $(@D)
	$(TOOLS)/bin/uv pip sync --quiet --compile-bytecode --require-hashes --python $(@D)/bin/python $<
	touch $@
