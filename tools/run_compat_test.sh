#!/usr/bin/env bash
# The body of wiretape_compat_test. Usage: run_compat_test.sh WIRETAPE FLAG... -- OLD NEW
set -euo pipefail
exec "$1" compat --junit "$XML_OUTPUT_FILE" "${@:2}"
