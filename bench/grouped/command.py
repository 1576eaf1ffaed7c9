"""Runs the command on frames, and times it."""

import io
import resource
import subprocess
import tempfile
from pathlib import Path

import pandas as pd


def cpu_seconds() -> float:
    """Those of this process and of the children that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def output_of(binary: str, *words: object) -> str:
    """Run the command on one thread. A frame among the words goes in as a CSV file."""
    with tempfile.TemporaryDirectory() as folder:
        line = [binary]
        for number, word in enumerate(words):
            if isinstance(word, pd.DataFrame):
                word.to_csv(Path(folder, f"{number}.csv"), index=False)
                word = Path(folder, f"{number}.csv")
            line.append(str(word))
        return subprocess.run(
            [*line, "--threads", "1", "--quiet"], stdout=subprocess.PIPE, text=True, check=True
        ).stdout


def table_of(binary: str, *words: object) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(output_of(binary, *words)))
