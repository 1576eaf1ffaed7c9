"""Reads SQLite files into frames, and makes the benchmark's: two from public CSV files, and a made-up shop."""

import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

# Each table's first column is its key. A column with > refers to that table.
LAYOUTS = {
    "portal": {
        "plots": "plot_id plot_type",
        "species": "species_id genus species taxa",
        "surveys": "record_id month day year plot_id>plots species_id>species sex hindfoot_length weight",
    },
    "worldcup": {
        "tournaments": "tournament_id year count_teams",
        "teams": "team_id team_name confederation_code",
        "players": "player_id female goal_keeper defender midfielder forward count_tournaments",
        "matches": "match_id tournament_id>tournaments stage_name match_date home_team_id>teams away_team_id>teams "
        "home_team_score away_team_score extra_time",
        "goals": "goal_id match_id>matches player_id>players home_team minute_regulation own_goal penalty",
        "bookings": "booking_id match_id>matches player_id>players minute_regulation sending_off",
    },
}

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Link:
    child: str
    column: str
    parent: str


@dataclass
class Database:
    tables: Tables
    keys: dict[str, str]
    links: list[Link]

    def plain(self, table: str) -> list[str]:
        """List the columns that are no keys."""
        keys = {self.keys[table]} | {link.column for link in self.links if link.child == table}
        return [column for column in self.tables[table].columns if column not in keys]


def build(name: str, folder: Path, path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        for table, layout in LAYOUTS[name].items():
            columns = dict(word.partition(">")[::2] for word in layout.split())
            rows = pd.read_csv(folder / f"{table}.csv", keep_default_na=False, na_values=[""])[list(columns)]
            types = [{"i": "INTEGER", "f": "REAL"}.get(rows[column].dtype.kind, "TEXT") for column in columns]
            types[0] += " PRIMARY KEY"
            clauses = [
                f"{column} {kind} {parent and f'REFERENCES {parent}'}"
                for (column, parent), kind in zip(columns.items(), types, strict=True)
            ]
            db.execute(f"CREATE TABLE {table} ({', '.join(clauses)})")
            rows.to_sql(table, db, if_exists="append", index=False)


def build_shop(path: Path) -> None:
    """Make up 2,000 customers, with about 8,000 orders and 24,000 lines."""
    rng, order = random.Random(1), 0
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            CREATE TABLE customers (id INTEGER PRIMARY KEY, tier TEXT NOT NULL, age INTEGER);
            CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers,
                amount REAL NOT NULL);
            CREATE TABLE lines (order_id INTEGER NOT NULL REFERENCES orders, line INTEGER NOT NULL,
                quantity INTEGER NOT NULL CHECK (quantity > 0), PRIMARY KEY (order_id, line));
        """)
        for customer in range(1, 2001):
            tier = rng.choice(["basic", "gold"])
            db.execute("INSERT INTO customers VALUES (?, ?, ?)", (customer, tier, rng.randint(18, 80)))
            for _ in range(rng.randint(0, 8)):
                order += 1
                amount = round(rng.uniform(5, 50) * (1 + (tier == "gold")), 2)
                db.execute("INSERT INTO orders VALUES (?, ?, ?)", (order, customer, amount))
                for line in range(rng.randint(1, 5)):
                    db.execute("INSERT INTO lines VALUES (?, ?, ?)", (order, line + 1, rng.randint(1, 4)))


def read(path: Path) -> Database:
    """Read a file whose keys are of one column each."""
    database = Database({}, {}, [])
    with closing(sqlite3.connect(path)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            rows = pd.read_sql(f'SELECT * FROM "{table}"', db)
            dates = {column: pd.to_datetime(rows[column]) for column in rows.columns if column.endswith("_date")}
            database.tables[table] = rows.assign(**dates)
            (database.keys[table],) = db.execute("SELECT name FROM pragma_table_info(?) WHERE pk", [table]).fetchone()
            keys = db.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?) ORDER BY id DESC', [table])
            database.links += [Link(table, column, parent) for column, parent in keys]
    return database
