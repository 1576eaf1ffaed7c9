"""Time the Python package beside the Go API, on one table and one model. It needs the package installed, and Go."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import impugen
import pandas as pd
import pyarrow as pa
from pyarrow import feather

ROWS, CALLS = 1_000_000, 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a CSV file")
    data = pd.read_csv(parser.parse_args().table)
    model = impugen.fit(data, steps=200, quiet=True)
    gaps = impugen.mask(data, quiet=True).sample(ROWS, replace=True, random_state=0, ignore_index=True)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        feather.write_feather(pa.Table.from_pandas(gaps), Path(folder, "gaps.arrow"), compression="uncompressed")
        command = ["go", "run", "./bench/arrowfill", f"{folder}/model", f"{folder}/gaps.arrow"]
        go = float(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
    start = time.perf_counter()
    model.impute(gaps, quiet=True)
    python = time.perf_counter() - start
    print(f"{ROWS:,} rows: {python:.2f} s as a pandas frame, {go:.2f} s as Arrow in Go ({python / go:.2f} times)")

    for name, table in {"pandas": gaps, "Arrow": pa.Table.from_pandas(gaps)}.items():
        rows = [table[i : i + 1] for i in range(CALLS)]
        start = time.perf_counter()
        for row in rows:
            model.impute(row, quiet=True)
        print(f"one row of {name}: {1000 * (time.perf_counter() - start) / CALLS:.2f} ms")


if __name__ == "__main__":
    main()
