#!/bin/bash
# Runs the tests that need a GPU on the CPU, through a stand-in for the driver. It needs AVX2, and g++ 12 or later.
# Any arguments replace those of go test.
set -euo pipefail
cd "$(dirname "$0")"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# A fortified longjmp refuses to change stacks.
g++ -std=c++20 -O2 -shared -fPIC -Wl,-Bsymbolic,-soname,libcuda.so.1 -U_FORTIFY_SOURCE -fno-strict-aliasing \
	-fsanitize=alignment -fsanitize-undefined-trap-on-error -o "$folder/libcuda.so.1" driver.cpp

cd ../../..
(($#)) || set -- -run GPU . ./cmd/impugen ./internal/cuda ./internal/train ./internal/method/...
# The gradients are compared with those of float32 products.
IMPUGEN_KERNEL=avx2 LD_LIBRARY_PATH=$folder IMPUGEN_NEED_GPU=1 go test -vet=off "$@"
