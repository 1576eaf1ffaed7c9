import impugen
import numpy as np
import pandas as pd
import pytest


def make_people(rows):
    random = np.random.default_rng(0)
    age = random.integers(18, 80, rows)
    frame = pd.DataFrame(
        {
            "id": np.arange(1000, 1000 + rows),
            "age": pd.array(age, "Int16"),
            "pay": (age * 10 + random.normal(0, 20, rows)).round(2),
            "ratio": random.random(rows).astype("float32"),
            "size": pd.Categorical(random.choice(["S", "M", "L"], rows), ["S", "M", "L", "XL"], ordered=True),
            "city": random.choice(["Lyon", "Oslo", "Pune"], rows),
            "member": pd.array(age > 40, "boolean"),
            "seen": pd.Timestamp("2024-03-01", tz="Europe/Oslo") + pd.to_timedelta(random.integers(0, 9**6, rows), "m"),
        }
    )
    gaps = random.random(frame.shape) < 0.1
    gaps[:, 0] = False
    return frame.mask(gaps).set_axis([f"row{i}" for i in range(rows)])


@pytest.fixture
def people():
    return make_people(300)


@pytest.fixture(scope="session")
def model():
    return impugen.fit(make_people(300), steps=60, quiet=True)
