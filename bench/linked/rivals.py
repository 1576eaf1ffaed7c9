"""Runs a peer in its own environment: rivals.py sdv|mostlyai SOURCE.db RESULT.pickle MINUTES."""

import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import databases
from databases import Database, Tables


def sdv(real: Database, _minutes: float) -> Tables:
    """HMA, the free edition's model of linked tables. It has no budget."""
    from sdv.metadata import Metadata
    from sdv.multi_table import HMASynthesizer

    kinds = {"i": "numerical", "f": "numerical", "M": "datetime"}
    tables: dict[str, Any] = {}
    for name, rows in real.tables.items():
        columns = {column: {"sdtype": "id"} for column in rows}
        columns |= {c: {"sdtype": kinds.get(rows[c].dtype.kind, "categorical")} for c in real.plain(name)}
        tables[name] = {"primary_key": real.keys[name], "columns": columns}
    relationships = [
        {
            "parent_table_name": link.parent,
            "parent_primary_key": real.keys[link.parent],
            "child_table_name": link.child,
            "child_foreign_key": link.column,
        }
        for link in real.links
    ]
    model = HMASynthesizer(Metadata.load_from_dict({"tables": tables, "relationships": relationships}), verbose=False)
    model.fit(real.tables)
    first = next(iter(real.tables))  # the others are scaled to match it
    return dict(model.sample(len(real.tables[first]), first))


def mostlyai(real: Database, minutes: float) -> Tables:
    """The SDK on this machine, with so many minutes for each table. A table's context is its first foreign key."""
    from mostlyai.sdk import MostlyAI

    tables = []
    for name, rows in real.tables.items():
        links = [link for link in real.links if link.child == name]
        keys = [
            {"column": link.column, "referenced_table": link.parent, "is_context": link == links[0]} for link in links
        ]
        settings = {"max_training_time": minutes, "enable_model_report": False}
        table = {"name": name, "data": rows, "primary_key": real.keys[name], "foreign_keys": keys}
        tables.append(table | {"tabular_model_configuration": settings})
    with tempfile.TemporaryDirectory() as home:
        client = MostlyAI(local=True, local_dir=home, quiet=True)
        generator = client.train(config={"name": "benchmark", "tables": tables}, progress_bar=False)
        sizes = {name: len(rows) for name, rows in real.tables.items() if all(x.child != name for x in real.links)}
        settings = {"enable_data_report": False}
        parts = [{"name": name, "configuration": settings | {"sample_size": sizes.get(name)}} for name in real.tables]
        return dict(client.generate(generator, config={"tables": parts}, progress_bar=False).data())


if __name__ == "__main__":
    tool, source, result, budget = sys.argv[1:]
    made = {"sdv": sdv, "mostlyai": mostlyai}[tool](databases.read(Path(source)), float(budget))
    Path(result).write_bytes(pickle.dumps({name: rows.to_dict("list") for name, rows in made.items()}))
