#!/bin/bash
# Builds build_out/custom_opp_*.run, with CANN if its set_env.sh was sourced, else with the emulator.
set -euo pipefail
cd "$(dirname "$0")"

if [ -z "${ASCEND_HOME_PATH:-}" ]; then
    exec ascendc-lab op build . --backend emulator
fi
cmake -S . -B build_out --preset=default
cmake --build build_out --target binary package -j"$(getconf _NPROCESSORS_ONLN)"
