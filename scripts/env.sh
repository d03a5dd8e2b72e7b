# shellcheck shell=bash
# Source this to use the tools that scripts/setup installs: `. scripts/env.sh`, from the project's root.

export ROLLCALL_CACHE="${ROLLCALL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rollcall}"
export CARGO_TARGET_DIR="$ROLLCALL_CACHE/target"
export PATH="$PWD/node_modules/.bin:$ROLLCALL_CACHE/env/bin:$ROLLCALL_CACHE/cargo-tools/bin:$PATH"
