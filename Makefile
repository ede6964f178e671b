# Each target installs what it needs, inside this folder and without root.
ENV := $(CURDIR)/.env-build
ASSETS := build/assets
PYTHON := .env-checks/bin/python
ENVIRONMENT ?= environment.yml
PREFIX ?= $(HOME)/.local
JOBS ?= $(shell nproc)
export PATH := $(ENV)/bin:$(PATH)

.PHONY: all install demo demo-edge test test-deploy chaos soak lint format quality calibration bench bench-parts \
  bench-width bench-lead sanitize races clean

all: build/build.ninja
	cmake --build build --parallel $(JOBS) --target programs

# The programs go on loading their libraries from this folder.
install: all
	cmake --install build --prefix "$(PREFIX)"

demo: all
	build/bin/apex train $(ASSETS)/sp500.csv.gz --out runs/demo-$$(date +%Y%m%d-%H%M%S)

demo-edge: all
	rm -f build/planted.csv
	build/bin/apex synth --pattern linear --bars 5000 --drift 0.0003 --out build/planted.csv
	build/bin/apex train build/planted.csv --out runs/demo-edge-$$(date +%Y%m%d-%H%M%S)

test: build/build.ninja .env-checks/installed .env-vectorbt/installed
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --output-on-failure --parallel $(JOBS)

lint: build/build.ninja .env-checks/installed
	cmake --build build --target generated
	tools/lint

format: .env-build/installed .env-checks/installed
	git ls-files -co --exclude-standard '*.cc' '*.h' '*.proto' | xargs clang-format -i
	.env-checks/bin/ruff format

quality: all .env-quality/installed
	.env-quality/bin/python benchmarks/quality.py $(if $(SP500),--sp500 "$(SP500)")

calibration: all .env-checks/installed
	$(PYTHON) benchmarks/calibration.py

bench: all .env-peers/installed .env-vectorbt/installed
	.env-peers/bin/python benchmarks/speed.py
	.env-vectorbt/bin/python benchmarks/backtests.py

bench-parts: all
	cmake --build build --parallel $(JOBS) --target benchmarks
	build/benchmarks/parts
	build/benchmarks/update

bench-width: all .env-checks/installed
	$(PYTHON) benchmarks/width.py

bench-lead: all .env-checks/installed
	cmake --build build --parallel $(JOBS) --target stand_ins
	$(PYTHON) benchmarks/lead.py

test-deploy: all .env-checks/installed
	deploy/test/run

chaos: all .env-checks/installed
	$(PYTHON) tests/faults/chaos.py

soak: all .env-checks/installed
	$(PYTHON) tests/faults/soak.py

# The installed libraries are not instrumented, so they cannot keep containers' marks up to date.
sanitize: export ASAN_OPTIONS = detect_container_overflow=0:detect_leaks=0
sanitize: build-sanitize/build.ninja .env-checks/installed .env-vectorbt/installed
	cmake --build build-sanitize --parallel $(JOBS)
	ctest --test-dir build-sanitize --output-on-failure --parallel $(JOBS)

# The services and the parallel reader under ThreadSanitizer.
races: export TSAN_OPTIONS = suppressions=$(CURDIR)/tests/races/suppressions.txt ignore_noninstrumented_modules=1
races: build-races/build.ninja .env-checks/installed
	cmake --build build-races --parallel $(JOBS) --target programs
	APEX_PROGRAMS=$(CURDIR)/build-races/bin $(PYTHON) -m pytest -q tests/races

clean:
	rm -rf build build-sanitize build-races

.env-build/installed: $(ENVIRONMENT)
.env-checks/installed: tests/environment.yml
.env-vectorbt/installed: tests/vectorbt-environment.yml
.env-peers/installed: benchmarks/environment.yml
.env-quality/installed: benchmarks/quality-environment.yml
$(foreach name,build checks vectorbt peers quality,.env-$(name)/installed):
	tools/make-env "$(CURDIR)/$(@D)" $^
	touch $@

$(ASSETS)/plotly.min.js: tools/fetch-assets
	tools/fetch-assets $(ASSETS)

build-sanitize/build.ninja: override CMAKE_OPTIONS += -DAPEX_SANITIZE=ON
build-races/build.ninja: override CMAKE_OPTIONS += -DAPEX_RACES=ON -DAPEX_TESTS=OFF
build/build.ninja build-sanitize/build.ninja build-races/build.ninja: .env-build/installed $(ASSETS)/plotly.min.js
	cmake --fresh -S . -B $(@D) -G Ninja -DCMAKE_PREFIX_PATH="$(ENV)" \
	  -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
	  -DCMAKE_LINKER_TYPE=MOLD -DAPEX_PLOTLY="$(CURDIR)/$(ASSETS)/plotly.min.js" $(CMAKE_OPTIONS)
