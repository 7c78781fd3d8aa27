# Sourced by the other scripts: the Debian packages that Throng needs, and how to get them.

BUILD_PACKAGES=(build-essential)
WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0)
MPI_PACKAGES=(openmpi-bin libopenmpi-dev libclang-dev pkg-config)
TEST_PACKAGES=(xvfb xdotool ffmpeg python3 python3-venv iproute2 procps util-linux)

# Installs those of the named packages that are missing, and says so first. Without apt, it does nothing.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Throng needs these system packages, and will now install them: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Where this is not set, as in a container, Mesa prints a harmless line that begins with "error".
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
