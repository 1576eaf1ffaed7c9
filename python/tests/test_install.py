import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import impugen
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
REAL_FILE = ROOT / "docs" / "penguins.csv"


def run(*words, **settings):
    return subprocess.run(list(map(str, words)), check=True, text=True, stdout=subprocess.PIPE, **settings).stdout


def check_command(*command, folder, env):
    run(*command, "impute", REAL_FILE, "--steps=5", "-o", "filled.csv", cwd=folder, env=env)
    run(*command, "generate", REAL_FILE, "--steps=5", "-n", 7, "-o", "new.csv", cwd=folder, env=env)
    assert pd.read_csv(REAL_FILE).isna().any().any() and pd.read_csv(folder / "filled.csv").notna().all().all()
    assert len(pd.read_csv(folder / "new.csv")) == 7


def test_the_wheel_needs_neither_go_nor_the_checkout(tmp_path):
    assert ROOT not in Path(impugen.__file__).parents
    with zipfile.ZipFile(os.environ["IMPUGEN_WHEEL"]) as wheel:
        assert {"impugen/impugen", "impugen/py.typed"} <= set(wheel.namelist())
    check_command(Path(sys.executable).with_name("impugen"), folder=tmp_path, env={"PATH": ""})


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_installing_from_a_git_url(tmp_path):
    run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", tmp_path, f"impugen @ git+{ROOT.as_uri()}")
    assert (tmp_path / "impugen" / "impugen").exists()
    check_command(sys.executable, "-m", "impugen", folder=tmp_path, env={"PYTHONPATH": str(tmp_path)})


def test_go_install(tmp_path):
    run(shutil.which("go"), "install", "-C", ROOT, "./cmd/impugen", env=os.environ | {"GOBIN": str(tmp_path)})
    check_command(tmp_path / "impugen", folder=tmp_path, env={})


def test_the_example_runs(tmp_path):
    words = run(sys.executable, ROOT / "python" / "examples" / "tour.py", cwd=tmp_path).split()
    assert float(words[1]) < float(words[4]) and float(words[words.index("accuracy") + 1]) > 0.85


def test_the_wheel_has_the_licence_of_each_linked_module_and_no_builders_path():
    binary = Path(impugen.__file__).with_name("impugen")
    lines = [line.split() for line in run(shutil.which("go"), "version", "-m", binary).splitlines()]
    modules = [words[1] for words in lines if words[0] == "dep"]
    with zipfile.ZipFile(os.environ["IMPUGEN_WHEEL"]) as wheel:
        folders = {name.rpartition("/")[0] for name in wheel.namelist()}
        assert "impugen/licenses/github.com/apache/arrow-go/v18/NOTICE.txt" in wheel.namelist()
    assert len(modules) > 20 and {f"impugen/licenses/{module}" for module in modules} <= folders
    assert os.fsencode(ROOT / "cmd") not in binary.read_bytes()
