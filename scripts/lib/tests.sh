# shellcheck shell=bash
# The steps that scripts/test and .ci/run share. Source it from the root of the checkout.
source scripts/lib/tools.sh

# Announces a step, with the time since the script began.
step() { say "$(printf '%d:%02d' $((SECONDS / 60)) $((SECONDS % 60))) $*"; }

need_test_tools() {
  need_site_tools
  need_node_modules
  need_browsers
}

# Most of the site's build uses one core, so it goes on beside other steps. Its output is held back until it is waited for.
start_site_build() {
  site_log=$(mktemp)
  # In a process group of its own, it can be ended with all its compilers when another step fails.
  set -m
  scripts/build >"$site_log" 2>&1 </dev/null &
  site_build=$!
  set +m
  trap '[ -z "$site_build" ] || kill -- "-$site_build" 2>/dev/null || true; rm -f "$site_log"' EXIT
}

finish_site_build() {
  local status=0
  wait "$site_build" || status=$?
  site_build=
  cat "$site_log"
  [ $status = 0 ] || die "The site's build failed."
}

# The command that `cargo test` builds.
debug_command() { echo "${CARGO_TARGET_DIR:-$PWD/target}/debug/headroom"; }

test_in_browsers() {
  HEADROOM=$(debug_command) npm test --prefix tests/browser
}
