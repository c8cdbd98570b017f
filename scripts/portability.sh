#!/usr/bin/env bash
# Checks the code with other toolchains and for other systems. Usage: portability.sh CHECK...
#   oldest   compiles with the oldest supported Rust, from conda-forge or else rustup
#   targets  type-checks for macOS, Windows and AArch64 Linux
#   aarch64  runs the core crate's tests under emulation; needs gcc-aarch64-linux-gnu and qemu-user
set -euo pipefail
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-$PWD/target}

oldest() {
    local version cargo
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    if command -v micromamba >/dev/null; then
        local prefix=$target/rust-$version
        [[ -x $prefix/bin/cargo ]] || micromamba create -qy -p "$prefix" -c conda-forge "rust=$version"
        cargo=(env RUSTC="$prefix/bin/rustc" "$prefix/bin/cargo")
    else
        cargo=(rustup run --install "$version" cargo)
    fi
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc "${cargo[@]}" check --locked --target-dir "$target/oldest"
}

targets() {
    for triple in aarch64-apple-darwin x86_64-pc-windows-gnu aarch64-unknown-linux-gnu; do
        if ! rustup target add "$triple"; then
            echo "skipped $triple: its standard library cannot be fetched" >&2
            continue
        fi
        # Nothing is linked, so zstd's C code needs no cross compiler.
        TARGET_CC=true TARGET_AR=true cargo clippy --locked --target "$triple" -- -D warnings
    done
}

aarch64() {
    rustup target add aarch64-unknown-linux-gnu
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
        cargo test --locked -p firemaze-core --target aarch64-unknown-linux-gnu
}

for check in "${@:?name a check: oldest, targets or aarch64}"; do
    case $check in
    oldest) oldest ;;
    targets) targets ;;
    aarch64) aarch64 ;;
    *) echo "no check is called $check" >&2 && exit 2 ;;
    esac
done
