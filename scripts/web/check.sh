#!/usr/bin/env bash
# Checks the pages' scripts: their layout, their lints and their JSDoc types. It needs npm.
#
# Usage: scripts/web/check.sh [--write]    With --write, it lays the files out first.

set -euo pipefail
cd "$(dirname "$0")/../.."

npm install --silent --no-audit --no-fund --no-package-lock --prefix target/node \
    oxlint@1.100.0 prettier@3.10.3 typescript@7.1.2
PATH=$PWD/target/node/node_modules/.bin:$PATH
prettier "${1:---check}" --log-level warn --print-width 110 engine/src/*/web/*.js
oxlint --deny-warnings -D correctness -D perf engine/src/*/web
tsc --project scripts/web
