import os
import shutil
import sys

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


@pytest.fixture(scope="session")
def spark():
    """Two executor processes on loopback."""
    if not shutil.which("java") and not os.environ.get("CI"):
        pytest.skip("Spark needs Java")
    import pyspark
    from pyspark.sql import SparkSession

    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
    )
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "70",
    }
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()
