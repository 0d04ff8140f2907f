#!/usr/bin/env bash
# Usage: run.sh [SECONDS [TARGET...]]. Fuzzes each target for that long (default: 300), and keeps
# the corpus and any failing input in the cache.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh

work=$cache/fuzz
./bazelw build //cli:wiretape
python3 tools/fuzz/seeds.py bazel-bin/cli/wiretape "$work/corpus"
./bazelw build --config=fuzz //tools/fuzz:fuzzer

targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls "$work/corpus")
for target in "${targets[@]}"; do
  say "fuzzing $target"
  WIRETAPE_FUZZ_TARGET=$target bazel-bin/tools/fuzz/fuzzer "$work/corpus/$target" \
    -max_total_time="${1:-300}" -max_len=8192 -timeout=10 -malloc_limit_mb=256 \
    -artifact_prefix="$work/$target-" -verbosity=0 -print_final_stats=1
done
