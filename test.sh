#!/bin/bash
# Runs every test. As root on Debian it first installs the programs that some tests start;
# elsewhere a test whose program is missing is skipped, and `go test -v` says why.
set -euo pipefail
cd "$(dirname "$0")"
export GOFLAGS=-trimpath # as the wheel is built, so that each package is compiled once

if [[ $(id -u) == 0 ]] && command -v apt-get >/dev/null; then
	.ci/install postgresql chromium r-cran-mice
	command -v java >/dev/null || .ci/install default-jre-headless
fi

go test -vet=off ./...
# Gradient checks need float32 products, which most x86 CPUs do not use unless told.
if grep -qsw avx2 /proc/cpuinfo; then
	IMPUGEN_KERNEL=avx2 go test -vet=off -run 'Gradient|PyTorch' ./internal/nn/... ./internal/method/...
fi
python/test.sh
r/test.sh
