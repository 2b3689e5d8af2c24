# Finds a Rust that builds for another system. The scripts beside this file set `root`, and source it.
# shellcheck shell=bash

# Holds all that is built or installed for other systems.
cross=${FESCUE_CROSS:-${root:?}/target/cross}
export CARGO_TARGET_DIR=$cross

# For cargo. Dependencies are not optimised, which keeps the build short.
# shellcheck disable=SC2034
settings=(--locked --manifest-path "$root/Cargo.toml"
    --config 'profile.dev.package."*".opt-level=0' --config 'profile.dev.package."*".debug-assertions=false')

# Makes `cargo` able to build for the target $1. Without that target's standard library, and where rustup
# cannot fetch it, it is built from source with conda-forge's Rust.
add_target() {
    local target=$1 prefix=$cross/rust version
    mkdir -p "$cross"
    if [[ ! -d $prefix ]]; then
        [[ -d $(rustc --print target-libdir --target "$target") ]] && return
        rustup target add "$target" >&2 && return
        if ! command -v micromamba >/dev/null; then
            echo "Building for $target needs rustup or micromamba. Install one, and try again." >&2
            exit 1
        fi
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps \
            "rust=$version" "rust-src=$version" "rust-std-$(rustc --print host-tuple)=$version" >&2
    fi
    export PATH="$prefix/bin:$PATH" RUSTC_BOOTSTRAP=1
    # With `test` there from the start, a first run of the tests does not build every dependency again.
    export CARGO_UNSTABLE_BUILD_STD=std,test
    [[ $target == *-windows-gnu ]] || return 0
    # Cargo builds the standard library, but not the two objects that begin and end every MinGW program.
    local objects name
    objects=$(rustc --print target-libdir --target "$target")
    mkdir -p "$objects"
    for name in rsbegin rsend; do
        [[ -e $objects/$name.o ]] || rustc --target "$target" --emit obj -o "$objects/$name.o" \
            "$prefix/lib/rustlib/src/rust/library/rtstartup/$name.rs"
    done
}
