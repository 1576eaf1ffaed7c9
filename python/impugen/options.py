"""The keyword options of each function.

An option is the command's flag, with ``_`` for ``-``. The engine checks the values and holds the
defaults, so ``None`` is the same as leaving one out.
"""

import os
from collections.abc import Hashable, Iterable, Mapping
from datetime import timedelta
from typing import Annotated, Any, Literal, TypedDict

FilePath = str | os.PathLike[str]
Columns = str | Iterable[Hashable]
Expressions = str | Iterable[str]


class RunOptions(TypedDict, total=False):
    """What every function takes."""

    seed: Annotated[int, "Makes the call repeatable. Without it, a call that draws picks one and prints it."]
    threads: Annotated[int, "Use at most so many threads. All cores by default."]
    quiet: Annotated[bool, "Show no progress, notes or summary."]


class ReadOptions(TypedDict, total=False):
    """How to read a table that is given as a path or a database URL."""

    delimiter: Annotated[str, "A CSV file's delimiter, or its name. Guessed by default."]
    encoding: Annotated[str, "A CSV file's character set, such as ``windows-1252``."]
    no_header: Annotated[bool, "A file's first row is data."]
    sheet: Annotated[str, "A workbook's sheet."]
    table: Annotated[str, "A database's table."]
    query: Annotated[str, "The SQL that selects a database's rows."]


class WriteOptions(TypedDict, total=False):
    """How to write a table instead of returning it."""

    output: Annotated[FilePath, "Write to this file or database, and return None. The name sets the format."]
    out_table: Annotated[str, "The database table to write."]
    replace: Annotated[bool, "Replace the rows of that table, or the files of a whole database."]


class ColumnOptions(TypedDict, total=False):
    """Overrides of what is inferred about the columns."""

    categorical: Annotated[Columns, "Read these columns as categories."]
    numeric: Annotated[Columns, "Read these columns as numbers."]
    ignore: Annotated[Columns, "Neither learn from nor fill these columns."]
    personal: Annotated[Columns, "Never learn or store these columns, and generate fakes for them."]
    person: Annotated[str, "The column that says whose row it is. Found by default."]
    public: Annotated[Columns, "Columns whose values name no one, and so need no fakes."]
    group: Annotated[Columns, "The columns in which a group's rows agree. Found by default."]
    order: Annotated[Hashable, "The column of times. A DatetimeIndex, or else found, by default."]
    independent: Annotated[bool, "Look for no group or order, and take each row alone."]
    na: Annotated[str | float | Iterable[str | float], "Further values that mean a gap, such as -999."]
    schema: Annotated[FilePath | Mapping[str, Any], "A YAML file as ``schema_out`` writes it, or a dict of its keys."]


class RuleOptions(TypedDict, total=False):
    """What every filled or generated row must obey."""

    rule: Annotated[Expressions, "Rules that new values keep, such as ``start <= end``."]
    drop_rule: Annotated[Expressions, "Rules found in the table that are not to be kept, or ``all``."]


class TrainOptions(ColumnOptions, RuleOptions, total=False):
    """What applies wherever a fit happens."""

    method: Annotated[Literal["cellwise", "impugen", "tabgenddpm"], "The model. ``cellwise`` by default."]
    effort: Annotated[Literal["fast", "default", "best"], "How much training the table is worth."]
    time: Annotated[float | str | timedelta, "End the fit within about this long: seconds, or text such as ``2m``."]
    steps: Annotated[int, "Train for at most so many steps."]
    set: Annotated[Mapping[str, object], "A method's own settings, for experiments. Their names may change."]
    device: Annotated[Literal["cpu"], "The device to train on."]


Sampler = Literal["auto", "reveal", "edm", "dmr", "ddpm"]
Estimate = Literal["median", "mean", "zero-start", "draw"]


class _Design(TypedDict, total=False):
    by: Annotated[Hashable, "Fit a model for each value of this column, such as a trial's arm."]
    formula: Annotated[str, "A regression for drawn fills and generated rows to keep, such as ``y ~ trt * x``."]
    weights: Annotated[Hashable, "A column of survey weights. Drawn fills and generated rows keep weighted estimates."]


class _Privacy(TypedDict, total=False):
    epsilon: Annotated[float, "Make the model and its rows differentially private, for each row or each ``person``."]
    delta: Annotated[float, "The chance that goes with ``epsilon``. 1e-6 by default."]
    rows_per_person: Annotated[int, "With ``epsilon`` and ``person``, a cap on each one's rows. Paid for by default."]


class _Database(TypedDict, total=False):
    database: Annotated[bool, "Take a folder, a workbook or a database whole. By default, if it has several tables."]


class _DatabaseOutput(_Database, total=False):
    format: Annotated[str, "The extension of the files in an output folder. By default as the source's, or ``csv``."]


class FitOptions(TrainOptions, _Design, _Privacy, _Database, ReadOptions, RunOptions, total=False):
    """The options of ``fit``."""

    sampler: Annotated[Sampler, "Prepare the model for this sampler, as ``dmr`` needs."]
    draws: Annotated[int, "Prepare the model for a multiple imputation of so many draws."]
    shareable: Annotated[bool, "Keep every value that fewer than five people have out of the model."]


class _Report(TypedDict, total=False):
    report: Annotated[FilePath, "Also write a report to this HTML file."]


class _Target(TypedDict, total=False):
    target: Annotated[Hashable, "To judge a synthetic table: compare the effects on this column, and its prediction."]


class _Summary(TypedDict, total=False):
    summary: Annotated[bool | FilePath, "If True, return the table and a ``Summary``. If a path, write that as JSON."]


class _Estimates(TypedDict, total=False):
    estimate: Annotated[Estimate, "The kind of fill. ``median`` by default."]
    fill_inapplicable: Annotated[Columns, 'Also fill gaps that mean "does not apply", in these columns or ``all``.']
    past_only: Annotated[bool, "In a series, never fill a row from later ones."]


class FillOptions(_Estimates, total=False):
    """How gaps are filled."""

    columns: Annotated[Columns, "Fill only these columns. The others still inform the fills."]
    interval: Annotated[float, "Add filled numbers' bounds at this level, and filled categories' probabilities."]
    probabilities: Annotated[bool, "Add a ``NAME_probability_LEVEL`` column for each level of a filled category."]
    shift: Annotated[Mapping[Any, float] | Expressions, "Numbers to add to fills, or as ``y*=0.8 where arm == 1``."]
    mark: Annotated[bool, "Add a ``NAME_was_filled`` column for each column with gaps."]
    key: Annotated[Hashable, "A column that tells rows apart, so that a row draws the same wherever it is."]


class _Draws(TypedDict, total=False):
    draws: Annotated[int, "Multiple imputation: so many completed tables, in long form by ``.imp`` and ``.id``."]


class _Part(TypedDict, total=False):
    offset: Annotated[int, "The number of rows before these, so that parts made apart equal the whole."]


class ModelImputeOptions(
    FillOptions, _Draws, _Part, _Report, _Summary, _DatabaseOutput, ReadOptions, WriteOptions, RunOptions
):
    """The options of ``Model.impute``."""


class ImputeOptions(ModelImputeOptions, TrainOptions, _Design, _Privacy):
    """The options of ``impute``, which fits first."""


class PredictOptions(_Estimates, ReadOptions, RunOptions):
    """The options of ``Model.predict`` and ``Model.predict_proba``."""


class DrawOptions(TypedDict, total=False):
    """How rows are generated."""

    sampler: Annotated[Sampler, "How rows are drawn. ``auto`` by default."]
    complete: Annotated[bool, "Leave no gaps. By default they fall as in the source."]
    where: Annotated[Expressions, "Conditions that every row meets, such as ``age >= 65``."]
    balance: Annotated[Hashable, "A column whose classes get equal shares."]
    no_protection: Annotated[bool, "Allow real names, rare levels, extreme values and copies of real rows."]


class ModelGenerateOptions(
    DrawOptions, _Part, _Summary, _DatabaseOutput, ReadOptions, WriteOptions, RunOptions, total=False
):
    """The options of ``Model.generate``."""

    groups: Annotated[int, "Make so many whole groups, in place of a count of rows."]
    given: Annotated[Any, "A table of partial rows to complete, in place of a count."]
    scale: Annotated[float, "Give each table of a database so many times its rows. 1 by default."]


class GenerateOptions(ModelGenerateOptions, _Report, _Target, TrainOptions, _Design, _Privacy):
    """The options of ``generate``, which fits first."""


class SparkImputeOptions(FillOptions, _Draws, RunOptions):
    """The options of ``spark.impute``."""


class SparkGenerateOptions(DrawOptions, RunOptions):
    """The options of ``spark.generate``."""


class InspectOptions(ColumnOptions, RuleOptions, _Database, ReadOptions, RunOptions, total=False):
    """The options of ``inspect``."""

    schema_out: Annotated[FilePath, "Write a YAML file to edit and pass as ``schema``."]


class MaskOptions(ColumnOptions, ReadOptions, WriteOptions, RunOptions, total=False):
    """The options of ``mask``."""

    mechanism: Annotated[Literal["mcar", "mar", "mnar"], "How the gaps fall. ``mcar`` by default."]
    rate: Annotated[float, "The share of cells to hide. 0.3 by default."]
    runs: Annotated[int, "Hide runs of so many successive rows, as an outage does."]
    whole_rows: Annotated[bool, "Hide a row's cells together, but for its group and order."]
    keep: Annotated[Columns, "Hide nothing in these columns."]


class EvaluateOptions(ColumnOptions, _Report, _Target, _Database, ReadOptions, RunOptions, total=False):
    """The options of ``evaluate``."""

    real: Annotated[Any, "For a synthetic table: the table that the generator learned from."]
    formula: Annotated[str, "For a synthetic table: compare this regression, such as ``y ~ trt * x``."]
    weights: Annotated[Hashable, "For a synthetic table: a column of survey weights, for the effects and the means."]
    holdout: Annotated[Any, "For a synthetic table: real rows that the generator never saw."]
    incomplete: Annotated[Any, "For a filled table: the table before it was filled."]
    truth: Annotated[Any, "For a filled table: the table before its cells were hidden."]
    fail_on: Annotated[Expressions, "Raise ``Error`` if such a condition holds, as ``detector_auc > 0.7``."]


class PoolOptions(ReadOptions, WriteOptions, RunOptions, total=False):
    """The options of ``pool``."""

    df: Annotated[float, "The analysis's residual degrees of freedom. By default ``df.residual``, or infinite."]
    level: Annotated[float, "The confidence intervals' level. 0.95 by default."]
