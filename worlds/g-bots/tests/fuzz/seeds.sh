# shellcheck shell=bash disable=SC2154
# The seeds that this world gives to tests/fuzz/run.sh.
cp "$world"/networks/*.weights "$corpus/weights"
cp "$world"/tests/released/g-bots.weights "$corpus/weights/released.weights"
