# Installs what is missing on Debian and Ubuntu. The scripts beside this file source it.
# shellcheck shell=bash

# What the editor loads as it runs. The .deb depends on these too.
loaded_packages=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6
    libxrandr2 libxrender1 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1 libfontconfig1)
# A linker, ALSA's headers, and certificates for Cargo's downloads.
build_packages=(gcc libc6-dev pkg-config libasound2-dev ca-certificates)

install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs the editor's own packages, and any that are named.
prepare() {
    install_packages "${loaded_packages[@]}" "${build_packages[@]}" "$@"
    PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    if ! command -v cargo >/dev/null; then
        echo "Fescue needs Rust 1.95 or later. Install it with rustup (https://rustup.rs), and try again." >&2
        exit 1
    fi
}
