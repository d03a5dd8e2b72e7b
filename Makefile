TOOL := scripts/tool
BUILT = $(shell . scripts/env.sh && echo "$$CARGO_TARGET_DIR")
LIBRARIES := --workspace --exclude rollcall --exclude rollcall-fuzz
# Folders too, so that removing a file counts as a change.
SOURCES := $(shell find src style locales crates/model/src crates/reconciler/src) \
	$(wildcard build.rs Cargo.* crates/*/Cargo.toml public/*.svg) package-lock.json environment.yml

.PHONY: demo run dev dist test check test-crates test-browser bench fuzz screenshot format setup scripts-bundle sandbox
# One build at a time: cargo already uses every core.
.NOTPARALLEL:

## A sandbox cluster with the console on it.
demo: dist sandbox
	$(TOOL) "$(BUILT)/debug/rollcall-sandbox" --demo -- dist/rollcall serve --reload $(ARGS)

## The console on your own kubeconfig. Flags go in ARGS.
run: dist
	dist/rollcall serve $(ARGS)

## The demo, rebuilt on every save.
dev: scripts-bundle sandbox
	ROLLCALL_DEV_SECRET=$$(od -An -N16 -tx1 /dev/urandom | tr -d ' ') \
		$(TOOL) "$(BUILT)/debug/rollcall-sandbox" --demo -- cargo leptos watch -- serve --reload

## One binary with its assets inside. The site is built first, so that the server can embed it.
dist: dist/rollcall
dist/rollcall: $(SOURCES) | scripts-bundle
	@echo "==> Building the console (about 20 minutes the first time)"
	rm -rf target/site
	$(TOOL) cargo leptos build --release --frontend-only --split
	$(TOOL) node scripts/compress.ts target/site
	$(TOOL) cargo build --locked --release --bin rollcall
	mkdir -p dist && install "$(BUILT)/release/rollcall" dist/rollcall

test: check test-crates test-browser

check: setup
	$(TOOL) cargo fmt --all --check
	$(TOOL) shellcheck $(filter-out %.ts,$(wildcard scripts/*)) crates/sandbox/src/real/*.sh end2end/support/oldest/* .ci/run
	$(TOOL) tsc
	$(TOOL) eslint --max-warnings 0
	$(TOOL) cargo clippy --locked --workspace --all-targets -- -D warnings
	$(TOOL) cargo clippy --locked --lib --no-default-features --features hydrate --target wasm32-unknown-unknown -- -D warnings

test-crates: setup
	$(TOOL) scripts/with-kubelets cargo test --locked $(LIBRARIES)

test-browser: dist sandbox
	$(TOOL) scripts/with-browser scripts/with-registry scripts/with-kubelets scripts/with-oldest-kubernetes \
		playwright test --config end2end $(ARGS)

bench: dist
	$(TOOL) cargo bench --locked --package rollcall-model --bench verdicts
	$(TOOL) cargo build --locked --release --package rollcall-sandbox
	$(TOOL) scripts/with-browser playwright test --config end2end/bench $(ARGS)

## ARGS are the seconds for each parser, and then the names of some.
fuzz: setup
	$(TOOL) scripts/fuzz $(or $(ARGS),300)

## The README's picture.
screenshot: dist sandbox
	$(TOOL) scripts/with-browser playwright test --config end2end/screenshot

format: setup
	$(TOOL) cargo fmt --all

setup:
	@scripts/setup

scripts-bundle: setup
	rm -rf public/js
	$(TOOL) esbuild src/js/bridge.ts --bundle --splitting --format=esm --minify --outdir=public/js --log-level=warning

sandbox: setup
	$(TOOL) cargo build --locked $(LIBRARIES)
