# Sourced by the checks: where they build, and with which toolchain.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

root=$PWD
host=$(rustc -vV | sed -n 's/^host: //p')
cortex=thumbv7em-none-eabihf
m0=thumbv6m-none-eabi
riscv=riscv32imc-unknown-none-elf
wasm=wasm32-unknown-unknown
arm=aarch64-unknown-linux-gnu
msrv=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
conda_rust=${XDG_CACHE_HOME:-$HOME/.cache}/fuzzy-rules/rust-$msrv
pyfuzzylite=${PYFUZZYLITE_PYTHON:-$root/target/pyfuzzylite/bin/python}

# One folder for all the checks, so that they share compiled dependencies.
export CARGO_TARGET_DIR=$root/target/ci
export CARGO_INCREMENTAL=0

fail() {
    echo "error: $*" >&2
    exit 1
}

# Runs a command that runs tests. A filter, a missing feature or a renamed test can leave a test
# program with nothing to do, and it would still succeed, so that fails here.
some_tests() {
    local log status=0
    log=$(mktemp)
    "$@" | tee "$log" || status=$?
    local results
    results=$(grep '^test result: ' "$log" || true)
    rm "$log"
    # rustdoc reports its merged and its standalone examples apart, and a filter may leave one kind.
    [[ " $* " != *" --doc "* ]] || results=$(grep -v 'ok. 0 passed' <<<"$results" || true)
    ((status == 0)) || return "$status"
    [[ -n $results && $results != *"ok. 0 passed"* ]] || fail "a test program ran no tests: $*"
}

install_debian() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "$@"
}

# C++ fuzzylite, Octave's toolkit and pyfuzzylite, in which exports are run.
install_other_tools() {
    local missing=()
    command -v c++ >/dev/null || missing+=(g++)
    [[ -e /usr/include/fl/Headers.h ]] || missing+=(libfuzzylite-dev)
    octave --no-gui --eval 'pkg load fuzzy-logic-toolkit' &>/dev/null ||
        missing+=(octave octave-fuzzy-logic-toolkit)
    python3 -c 'import ensurepip' &>/dev/null || missing+=(python3-venv)
    ((${#missing[@]} == 0)) || install_debian "${missing[@]}"
    if ! "$pyfuzzylite" -c 'import fuzzylite' &>/dev/null; then
        [[ -z ${PYFUZZYLITE_PYTHON:-} ]] || fail "$PYFUZZYLITE_PYTHON cannot import fuzzylite"
        python3 -m venv "$root/target/pyfuzzylite"
        "$pyfuzzylite" -m pip install --quiet pyfuzzylite==8.0.6
    fi
}

# Cargo from conda-forge, at the minimum version, for machines where rustup cannot download.
conda_cargo() {
    if [[ ! -e $conda_rust/installed ]]; then
        command -v micromamba >/dev/null ||
            fail "rustup could not install what this check needs, and micromamba is missing"
        micromamba create --yes --quiet --prefix "$conda_rust" --channel conda-forge \
            "rust=$msrv" "rust-src=$msrv" "rust-std-$wasm=$msrv" "rust-std-$arm=$msrv" >&2
        touch "$conda_rust/installed"
    fi
    PATH=$conda_rust/bin:$PATH cargo "$@"
}

# Cargo at the declared `rust-version`.
msrv_cargo() {
    if rustup run "$msrv" cargo --version &>/dev/null ||
        rustup toolchain install "$msrv" --profile minimal --no-self-update &>/dev/null; then
        rustup run "$msrv" cargo "$@"
    else
        conda_cargo "$@"
    fi
}

# cargo_for TARGET COMMAND [ARGUMENTS]: Cargo for a target, which is installed if it is missing.
cargo_for() {
    local target=$1 command=$2
    shift 2
    if [[ -d $(rustc --print target-libdir --target "$target") ]] ||
        rustup target add "$target" &>/dev/null; then
        cargo "$command" --target "$target" "$@"
    elif [[ $target == *-none-* ]]; then
        # conda-forge has no `core` for this target, but it has the source.
        RUSTC_BOOTSTRAP=1 conda_cargo "$command" -Zbuild-std=core --target "$target" "$@"
    else
        conda_cargo "$command" --target "$target" "$@"
    fi
}
