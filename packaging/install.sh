#!/bin/sh
# Installs mow @VERSION@ for this user, and is safe to repeat. It needs no root, and edits no shell's settings.
#
# MOW_INSTALL_DIR names another folder than ~/.local/bin, and MOW_DOWNLOADS another place to download from.
set -eu

fail() {
  echo "Error: $1" >&2
  exit 1
}

choose_target() {
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") echo x86_64-unknown-linux-gnu ;;
    "Linux aarch64" | "Linux arm64") echo aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") echo x86_64-apple-darwin ;;
    "Darwin arm64") echo aarch64-apple-darwin ;;
    *) fail "there is no ready-made mow for $(uname -sm); \`cargo install mow-cli\` builds one" ;;
  esac
}

# The release writes each archive's SHA-256 here.
wanted_checksum() {
  case $1 in
    # @CHECKSUMS@
    *) fail "this release has no $1" ;;
  esac
}

# A Mac may have only shasum.
checksum() {
  if command -v sha256sum >/dev/null; then sha256sum <"$1"; else shasum -a 256 <"$1"; fi | cut -d ' ' -f 1
}

# All work is in a function that the last line calls, so that a download of this script that breaks off runs nothing.
main() {
  folder=${MOW_INSTALL_DIR:-$HOME/.local/bin}
  target=$(choose_target)
  archive=mow-$target.tar.gz
  wanted=$(wanted_checksum "$archive")
  url=${MOW_DOWNLOADS:-@DOWNLOADS@}/$archive

  mkdir -p "$folder" || fail "cannot create $folder; MOW_INSTALL_DIR names another folder"
  # The new program is made beside the old, so that one rename replaces it while hooks and alerts run it.
  stage=$(mktemp -d "$folder/.mow-new.XXXXXX") || fail "cannot write in $folder; MOW_INSTALL_DIR names another folder"
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  curl --fail --silent --show-error --location --retry 2 --output "$stage/$archive" "$url" || fail "cannot download $url"
  [ "$(checksum "$stage/$archive")" = "$wanted" ] || fail "the checksum of $archive is wrong, so nothing was installed"
  tar -xzmof "$stage/$archive" -C "$stage" mow
  version=$("$stage/mow" --version) || fail "the program does not run on this system"
  mv -f "$stage/mow" "$folder/mow"
  # This tells `mow uninstall --purge` that the program is no package manager's.
  : >"$folder/.mow-installed"

  echo "Installed $version as $folder/mow"
  found=$(command -v mow || true)
  if [ -z "$found" ]; then
    echo "That folder is not on your PATH. Add this line to your shell's settings: export PATH=\"$folder:\$PATH\""
  elif [ "$found" != "$folder/mow" ]; then
    echo "Your PATH finds $found first. Remove that one, or put $folder before it."
  fi
  echo "Run \`mow\` to set it up."
}

main
