#!/bin/bash
# Builds the wheel, installs it outside the checkout, and tests it there. Spark's tests need Java 17 or later.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=${XDG_CACHE_HOME:-$HOME/.cache}/impugen-python
export PATH=$home/bin:$PATH VIRTUAL_ENV=$home

if [[ ! -x $home/bin/uv ]]; then
	python3 -m venv "$home"
	"$home/bin/pip" install -q uv
fi
rm -rf "$home/dist"
GOFLAGS= uv build -q --wheel --out-dir "$home/dist" "$root" # a test checks that the wheel trims its own paths
uv pip install -q --reinstall-package impugen -r "$root/python/tests/requirements.txt" "$home"/dist/*.whl

cd "$home"
IMPUGEN_WHEEL=$(echo "$home"/dist/*.whl) pytest -q -c "$root/pyproject.toml" --rootdir "$root" "$root/python/tests" "$@"
