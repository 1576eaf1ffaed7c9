"""A dict of tables, which is a database."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from impugen._frames.base import Form, Source

Tables = dict[str, pa.Table]


def read_result(stream: bytearray) -> pa.Table | Tables:
    """Read one Arrow stream, or several that each follow a line of JSON with their name and size."""
    if not stream.startswith(b"{"):
        return pa.ipc.open_stream(pa.py_buffer(stream)).read_all()
    tables, buffer, start = {}, pa.py_buffer(stream), 0
    while start < len(stream):
        end = stream.index(b"\n", start) + 1
        header = json.loads(stream[start:end])
        tables[header["name"]] = pa.ipc.open_stream(buffer.slice(end, header["size"])).read_all()
        start = end + header["size"]
    return tables


@dataclass
class DatabaseForm(Form):
    forms: dict[Hashable, Form]

    def build(self, table: Tables) -> dict[Hashable, Any]:
        return {name: form.build(table[str(name)]) for name, form in self.forms.items()}


class DatabaseSource(Source):
    def __init__(self, sources: Mapping[Hashable, Source]) -> None:
        if any(source.table is None for source in sources.values()):
            raise TypeError("a dict must hold frames or Arrow tables; for files, pass the path of their folder")
        if len({str(name) for name in sources}) < max(len(sources), 1):
            raise ValueError("a dict needs at least one table, and a different name for each")
        super().__init__({name: source.data for name, source in sources.items()}, None)
        self.sources = sources

    def form(self, levels: Mapping[int, pa.Array]) -> DatabaseForm:
        return DatabaseForm({name: source.form({}) for name, source in self.sources.items()})

    def bare_form(self) -> DatabaseForm:
        return DatabaseForm({name: source.bare_form() for name, source in self.sources.items()})

    def plain(self, table: Tables) -> dict[Hashable, Any]:
        return {name: source.plain(table[str(name)]) for name, source in self.sources.items()}

    def updated(self, table: Tables, long: bool = False) -> dict[Hashable, Any]:
        return {name: source.updated(table[str(name)]) for name, source in self.sources.items()}
