TOOL := scripts/tool
BUILT = $(shell . scripts/env.sh && echo "$$CARGO_TARGET_DIR")
# The tests and the demo each select the same packages and features throughout, so that each dependency is compiled once.
# The `compat` features are off, so that our own code cannot use a released name that it has left behind.
WORKSPACE := --locked --workspace --no-default-features --features rollcall/embed
# Folders too, so that removing a file counts as a change.
SOURCES := $(shell find src style locales crates/browser/src crates/model/src crates/reconciler/src) \
	$(wildcard build.rs Cargo.* crates/*/Cargo.toml public/*.svg) package-lock.json environment.yml deploy/rollcall/webhooks.yaml
# Both kinds of site are built in target/site, and one of these files says which is there.
QUICK_SITE := target/site.quick
RELEASE_SITE := target/site.release
# A build ends with minutes of work for one core, so other work runs beside it.
SIDE_BY_SIDE := --jobs 2 --no-print-directory
DEMO_WEBHOOK := --admission-listen 127.0.0.1:4712 --admission-url https://127.0.0.1:4712

.PHONY: demo run dev dist image test check check-release check-and-test-crates test-crates test-browser bench fuzz screenshot \
	format setup setup-site scripts-bundle sandbox demo-sandbox

## A sandbox cluster with an unoptimized console on it.
demo: setup
	$(MAKE) $(SIDE_BY_SIDE) tool-wasm-bindgen demo-sandbox
	$(MAKE) --no-print-directory $(QUICK_SITE)
	$(TOOL) cargo build $(WORKSPACE) --bin rollcall
	$(TOOL) "$(BUILT)/debug/rollcall-sandbox" --demo --staging -- "$(BUILT)/debug/rollcall" serve --connect staging --reload $(DEMO_WEBHOOK) $(ARGS)

## The console on your own kubeconfig. Flags go in ARGS.
run: dist
	dist/rollcall serve $(ARGS)

## The demo, rebuilt on every save.
dev: setup-site scripts-bundle demo-sandbox
	rm -f $(QUICK_SITE) $(RELEASE_SITE)
	ROLLCALL_DEV_SECRET=$$(od -An -N16 -tx1 /dev/urandom | tr -d ' ') \
		$(TOOL) "$(BUILT)/debug/rollcall-sandbox" --demo -- cargo leptos watch -- serve --reload $(DEMO_WEBHOOK)

## One fully optimized binary, with the site inside.
dist: dist/rollcall
dist/rollcall: $(RELEASE_SITE)
	$(TOOL) cargo build --locked --release --bin rollcall
	mkdir -p dist && install "$(BUILT)/release/rollcall" $@

## The Dockerfile's image as an OCI archive. It needs no container engine and no root.
image: dist/rollcall
	$(TOOL) scripts/image $< dist/rollcall-image.tar

test: setup-site
	$(MAKE) $(SIDE_BY_SIDE) target/tested/rollcall check-and-test-crates
	$(MAKE) --no-print-directory test-browser

check-and-test-crates: check
	$(MAKE) --no-print-directory test-crates

check: setup
	@scripts/setup leptosfmt
	$(TOOL) cargo fmt --all --check
	$(TOOL) leptosfmt --check --quiet src
	$(TOOL) shellcheck $(filter-out %.ts,$(wildcard scripts/*)) crates/sandbox/src/real/*.sh end2end/support/oldest/* .ci/run
	$(TOOL) tsc
	$(TOOL) eslint --max-warnings 0
	$(TOOL) cargo clippy --locked --workspace --lib --bins --tests --benches -- -D warnings
	$(TOOL) cargo clippy --locked --lib --no-default-features --features hydrate --target wasm32-unknown-unknown -- -D warnings

## The last release's tests must still compile against today's crates. It needs the git history.
check-release: setup
	$(TOOL) scripts/check-release

## The cluster tests mostly wait, and set their own limits, so each gets a thread.
test-crates: setup
	$(TOOL) scripts/with-kubelets cargo test $(WORKSPACE) --no-fail-fast -- --test-threads 128 $(ARGS)

## The browser gets the very site that `make dist` ships, from a server that is quick to build.
test-browser: target/tested/rollcall sandbox
	$(TOOL) scripts/with-browser scripts/with-debian-programs scripts/with-kubelets scripts/with-oldest-kubernetes \
		playwright test --config end2end $(ARGS)

target/tested/rollcall: $(RELEASE_SITE)
	$(TOOL) cargo build $(WORKSPACE) --profile test --bin rollcall
	mkdir -p $(@D) && install "$(BUILT)/debug/rollcall" $@

bench: export ROLLCALL_BINARY ?= $(CURDIR)/dist/rollcall
bench: dist sandbox
	$(TOOL) cargo bench --locked --package rollcall-model --bench verdicts --bench rollouts
	$(TOOL) scripts/bench-release
	ROLLCALL_PAIRS=100000 $(TOOL) cargo test $(WORKSPACE) --test cluster -- with_policies --nocapture
	$(TOOL) cargo build --locked --release --package rollcall-sandbox
	$(TOOL) scripts/with-browser playwright test --config end2end/bench $(ARGS)

## ARGS are the seconds for each parser, and then the names of some.
fuzz: setup
	$(TOOL) scripts/fuzz $(or $(ARGS),300)

## The pictures of the tour and the README.
screenshot: target/tested/rollcall sandbox
	$(TOOL) scripts/with-browser playwright test --config end2end/screenshot

format: setup
	@scripts/setup leptosfmt
	$(TOOL) cargo fmt --all
	$(TOOL) leptosfmt --quiet src

setup:
	@scripts/setup

setup-site: setup
	@$(MAKE) $(SIDE_BY_SIDE) --silent tool-cargo-leptos tool-wasm-bindgen

tool-%:
	@scripts/setup $*

scripts-bundle: setup
	rm -rf public/js
	$(TOOL) esbuild src/js/bridge.ts --bundle --splitting --format=esm --minify --outdir=public/js --log-level=warning

$(QUICK_SITE): $(SOURCES) | scripts-bundle
	rm -rf target/site $(QUICK_SITE) $(RELEASE_SITE)
	$(TOOL) scripts/quick-site
	touch $@

$(RELEASE_SITE): $(SOURCES) | setup-site scripts-bundle
	rm -rf target/site $(QUICK_SITE) $(RELEASE_SITE)
	$(TOOL) cargo leptos build --release --frontend-only --split
	$(TOOL) node scripts/compress.ts target/site
	touch $@

sandbox: setup
	$(TOOL) cargo build $(WORKSPACE) --profile test --bin rollcall-sandbox

## The same program without optimization, so that it shares its dependencies with the demo's console.
demo-sandbox: setup
	$(TOOL) cargo build $(WORKSPACE) --bin rollcall-sandbox
