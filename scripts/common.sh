# shellcheck shell=bash
# What the scripts in this folder share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
venv=${LAMINA_VENV:-$build/venv}

fail() {
  echo "$0: $*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

# stage NAME COMMAND...: runs the command, prints how long it took and returns its status.
stage() {
  local name=$1 start=$SECONDS status=0 outcome=passed
  shift
  echo "== $name"
  "$@" || { status=$? outcome=FAILED; }
  echo "== $name: $outcome in $((SECONDS - start)) s"
  return $status
}

# install_packages LIST...: installs what is missing of scripts/packages/LIST.txt.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so the packages in $root/scripts/packages are taken to be installed." >&2
    return
  fi
  local list package missing=() as_root=()
  for list in "$@"; do
    while read -r package; do
      dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done < <(grep '^[a-z0-9]' "$root/scripts/packages/$list.txt")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One source that is out of reach makes the update fail, though the others may have all that is needed.
  "${as_root[@]}" apt-get update || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Makes the Python environment, unless LAMINA_VENV names one or it already has tests/requirements.txt.
make_venv() {
  if [[ -n ${LAMINA_VENV:-} ]]; then
    [[ -x $venv/bin/python ]] || fail "LAMINA_VENV is $venv, which has no bin/python."
  elif ! cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt"; then
    python3 -m venv --clear "$venv" &&
      "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$root/tests/requirements.txt" &&
      cp "$root/tests/requirements.txt" "$venv/requirements.txt"
  fi
}

# configure FOLDER CMAKE_ARGUMENT...: sources are compiled in batches, since most of the time goes on headers.
configure() {
  local extra
  read -ra extra <<<"${LAMINA_CMAKE_ARGS:-}"
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -B "$@" "${extra[@]}"
}

# compile CMAKE_BUILD_ARGUMENT...
compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
