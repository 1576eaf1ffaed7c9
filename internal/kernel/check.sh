#!/bin/bash
# Fails if regenerating changes a file, then tests each instruction set in turn: on this CPU where it
# can, and otherwise under an emulator. It is for x86-64 Linux. doc.go lists what it needs.
set -euo pipefail
cd "$(dirname "$0")"
export CGO_ENABLED=0

work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT

go vet -C gen .
go run -C gen . "$work"
for file in "$work"/*; do
	cmp "$file" "$(basename "$file")" || { echo "run: go generate ./internal/kernel" >&2 && exit 1; }
done

go test -c -o "$work/amd64.test" .
GOARCH=arm64 go vet .
GOARCH=arm64 go test -c -o "$work/arm64.test" .

# check SET WHERE COMMAND... prints one line, and the tests' output only if they fail.
check() {
	if IMPUGEN_KERNEL=$1 "${@:3}" >"$work/$1.log" 2>&1; then
		echo "ok    $1 $2"
	else
		cat "$work/$1.log"
		echo "FAIL  $1 $2"
		touch "$work/failed"
	fi
}

check neon "under qemu" qemu-aarch64 "$work/arm64.test"
for set in go avx2 avx2int16 avx512 avx512bf16 amx; do
	if IMPUGEN_KERNEL=$set "$work/amd64.test" -test.run=TestChoosingAnInstructionSet >/dev/null; then
		check "$set" "on this CPU" "$work/amd64.test"
	elif [[ $set == amx ]]; then
		echo "skip  amx, which neither this CPU nor the emulator has"
	else
		check "$set" "under Bochs" emulator/run.sh "$work/amd64.test" &
	fi
done
wait
[[ ! -e $work/failed ]]
