# shellcheck shell=bash
# What the run scripts share: installing packages and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs the Debian packages that are missing. Without apt, CMake fetches the libraries.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

install_build_packages() {
  install_packages g++ cmake make git libeigen3-dev libcli11-dev nlohmann-json3-dev \
    libfast-float-dev libprotozero-dev "$@"
}

# build FOLDER TARGET [CMAKE OPTIONS...]: messages go to standard error.
build() {
  local folder=$1 target=$2
  shift 2
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
  cmake --build "$folder" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
} >&2 </dev/null
