#!/bin/sh
# Under `gdextest --coverage`, Cargo starts the compiler through this script for the crates of the workspace.
case "$CARGO_PKG_NAME" in
'' | gdextest | gdextest-macros) exec "$@" ;;
esac
exec "$@" -C instrument-coverage -C strip=none $GDEXTEST_COVERAGE_FLAGS
