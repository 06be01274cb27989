# What the checks of the packages share. `$away` is a folder outside the checkout, which is removed at the end.
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
cp -R examples/sample-project "$away/project"

renders() {
  local shown
  shown=$(cd "$away/project" && env -i MOW_DISCOVER=0 HOME="$away" "$@")
  [[ $shown == *"Phase 7: State Coherence"*"Switch to Phase 10 terminal"* ]] || { echo "$* showed: $shown" >&2; exit 1; }
}
node_renders() {
  renders "$(command -v node)" -e "console.log(require('$1/node_modules/mow-node').renderDashboard('.'))"
  (cd "$1" && node --input-type=module -e 'import { phaseColor } from "mow-node"; phaseColor(7)')
}
# Starts a notifier, lets an agent ask once it watches, and checks that it tells of that. The first argument is mow.
notifies() {
  local mow=$1 home first second
  shift
  home=$(mktemp -d -p "$away")
  coproc notifier { exec env -i MOW_DISCOVER=0 HOME="$home" PATH=/nowhere "$@" 2>/dev/null; }
  read -r -t 30 -u "${notifier[0]}" first
  env -i MOW_DISCOVER=0 HOME="$home" "$mow" agents report --id deploy --state waiting --detail Promote
  read -r -t 30 -u "${notifier[0]}" second || true
  kill "$notifier_PID"
  wait || true
  [[ "$first $second" == "Watching 0 agents "*"deploy needs input: Promote"* ]] || { echo "$* said: $first $second" >&2; exit 1; }
}
npm_install() {
  mkdir "$1" && (cd "$1" && echo '{}' >package.json && npm install --loglevel=error "${@:2}")
}
