"""A dict of frames is a database."""

import pickle
import sqlite3
from contextlib import closing

import impugen
import numpy as np
import pandas as pd
import polars as pl
import pytest

QUICK = {"steps": 20, "seed": 1, "quiet": True}


@pytest.fixture(scope="module")
def shop():
    rng = np.random.default_rng(0)
    tier = pd.Categorical(["secret", *rng.choice(["basic", "gold"], 59)])
    customers = pd.DataFrame({"customer_id": np.arange(1, 61, dtype="int32"), "tier": tier})
    owners = np.repeat(customers["customer_id"], rng.integers(0, 6, 60)).to_numpy()
    total = np.where(tier[owners - 1] == "gold", 90, 10) + rng.normal(size=len(owners)).round(2)
    orders = pd.DataFrame({"order_id": np.arange(len(owners)), "customer_id": owners, "total": total})
    return {"orders": orders, "customers": customers}


def test_generating_keeps_names_types_and_keys(shop, tmp_path):
    made, summary = impugen.generate(shop, scale=2, summary=True, report=tmp_path / "report.html", **QUICK)
    assert list(made) == ["orders", "customers"]
    assert made["orders"].dtypes.equals(shop["orders"].dtypes)
    assert made["orders"]["customer_id"].isin(made["customers"]["customer_id"]).all()
    assert list(made["customers"]["tier"].cat.categories) == ["basic", "gold"]
    assert {name: table.rows for name, table in summary.tables.items()} == {n: 2 * len(t) for n, t in shop.items()}
    assert "orders.customer_id" in (tmp_path / "report.html").read_text()
    assert impugen.evaluate(made, real=shop, quiet=True)["orphans"] == 0


def test_a_model_is_saved_and_pickled(shop, tmp_path):
    model = impugen.fit({name: pl.from_pandas(table) for name, table in shop.items()}, **QUICK)
    assert "2 tables" in repr(model)
    assert [link["parent"] for link in model.describe()["links"]] == ["customers"]
    made = pickle.loads(pickle.dumps(model)).generate(seed=2, quiet=True)
    model.save(tmp_path / "shop.impugen")
    loaded = impugen.load(tmp_path / "shop.impugen")
    assert loaded.generate(seed=2, quiet=True)["orders"]["total"].tolist() == made["orders"]["total"].to_list()
    loaded.generate(output=tmp_path / "copy.db", quiet=True)
    with closing(sqlite3.connect(tmp_path / "copy.db")) as db:
        assert db.execute("select count(*) from orders join customers using (customer_id)").fetchone() == (
            len(shop["orders"]),
        )
    with pytest.raises(impugen.UsageError, match="scale=10"):
        model.generate(100)


def test_filling_changes_only_gaps(shop):
    gaps = shop | {"orders": shop["orders"].assign(total=shop["orders"]["total"].mask(lambda s: s.index % 7 == 0))}
    filled = impugen.impute(gaps, steps=100, quiet=True)
    pd.testing.assert_frame_equal(filled["customers"], shop["customers"])
    pd.testing.assert_frame_equal(filled["orders"].mask(gaps["orders"].isna()), gaps["orders"])
    assert (filled["orders"]["total"] - shop["orders"]["total"]).abs().sum() / gaps["orders"]["total"].isna().sum() < 5
