# Sourced by the other scripts, from the project's root.
set -euo pipefail

# Installs whichever Debian packages in the given lists are missing, as root or through sudo.
install_packages() {
  local missing=() package as_root=()
  for package in $(grep -hv '^#' "$@"); do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Builds Release in build/. Arguments go to CMake.
build() {
  cmake -S . -B build -G Ninja --log-level=WARNING "$@"
  cmake --build build --parallel "$(nproc)"
}

# test_parts FOLDER [PART...]: builds and runs those parts of the C++ tests, or all of them.
test_parts() {
  local folder=$1 targets=(all) pattern=.
  shift
  if [ $# -gt 0 ]; then
    targets=("${@/%/_test}")
    pattern="^($(IFS='|' && echo "$*"))\$"
  fi
  cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]}" -- -k 0
  ctest --test-dir "$folder" --output-on-failure --no-tests=error --parallel "$(nproc)" -R "$pattern"
}

# Makes build/venv with the given pip arguments installed, and puts it first on PATH.
use_venv() {
  [ -x build/venv/bin/pip ] || /usr/bin/python3 -m venv build/venv
  PATH="$PWD/build/venv/bin:$PATH"
  pip install --quiet --disable-pip-version-check "$@"
}

# Installs the tools in report/package.json.
install_node_modules() {
  # Another build of Node.js brings its own npm, which conflicts with Debian's.
  command -v npm >/dev/null || install_packages <(printf '%s\n' nodejs npm)
  [ report/node_modules/.package-lock.json -nt report/package-lock.json ] ||
    (cd report && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund)
}
