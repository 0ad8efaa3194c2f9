#!/bin/sh
# Usage: test.sh MUSTER SCENARIO PLUGIN. Run it with ctest.
set -eu
muster=$1 scenario=$2 plugin=$3

run() {
    "$muster" run --fast --json --name "test-$$" --set "plugin=$plugin" "$@"
}

digest() {
    grep -o '"digest": "[0-9a-f]*"'
}

echo "Foragers find berries."
run "$scenario" --ticks 300 | grep '"eaten": [1-9]'

echo "The world holds them to its speed, whatever they ask for."
run "$scenario" --ticks 300 --set settings.speed=0.1 | grep '"eaten": 0'

echo "A run that a forager has joined goes on from a snapshot unchanged, so save() and load() miss nothing."
arrival='events=[{tick: 50, add: {green: {role: forager}}}]'
"$muster" run "$scenario" --paused --detach --name "half-$$" --set "plugin=$plugin" --set "$arrival"
trap '"$muster" stop --name "half-$$"' EXIT
"$muster" step 150 --name "half-$$"
"$muster" snapshot half.snapshot --name "half-$$"
whole=$(run "$scenario" --ticks 300 --set "$arrival" | digest)
resumed=$(run --from half.snapshot --ticks 300 | digest)
test "$whole" = "$resumed"
