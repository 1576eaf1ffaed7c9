"""A scikit-learn transformer."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import MissingIndicator
from sklearn.utils import check_random_state
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted, validate_data

from impugen import _api, _inapplicable
from impugen.options import Estimate

# Guards each Imputer's count of drawn rows. A lock of its own could not be pickled.
_COUNTING = threading.Lock()


class Imputer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fill gaps from a model of the training rows.

    ``transform`` never learns, and gives one column for each that ``fit`` saw. A pandas or Polars
    DataFrame may have text, dates and categories, and comes back as what it was; an array must hold
    numbers. A column that is not learned, such as an empty one or free text, keeps its gaps.

    A gap that means "does not apply", such as the pool grade of a house with no pool, gets a value that no
    training row has: the level ``"not applicable"``, or a number or date below the column's least.

    Parameters
    ----------
    estimate
        The kind of fill: ``median``, ``mean``, ``zero-start`` or ``draw``. By default the method's first.
        Draws go on from one ``transform`` to the next, so rows that come one at a time get those of a batch.
    method
        ``cellwise``, ``impugen`` or ``tabgenddpm``.
    effort
        ``fast``, ``default`` or ``best``.
    steps
        Train for at most so many steps.
    categorical
        The columns to read as categories: a frame's names, or an array's positions.
    group, order
        The columns of a row's group and of its time. Unless one is named, rows stay independent. A row is filled
        only from those that come with it to ``transform``.
    past_only
        Never fill a row from later ones.
    add_indicator
        Append a column that marks the gaps of each column that had any in ``fit``: nulls, and whatever else is filled.
    random_state
        Seeds the fit, and the draws of ``estimate="draw"``.
    verbose
        Show progress and notes.
    options
        Further keywords for ``impugen.fit``, such as ``rule`` or ``threads``.

    Attributes
    ----------
    model_
        The fitted ``impugen.Model``.
    inapplicable_
        The value for such gaps, by the position of each column that can have them.
    indicator_
        The ``MissingIndicator``, or None.
    """

    def __init__(
        self,
        *,
        estimate: Estimate | None = None,
        method: str = "cellwise",
        effort: str = "default",
        steps: int | None = None,
        categorical: Sequence[Any] | None = None,
        group: Any = None,
        order: Any = None,
        past_only: bool = False,
        add_indicator: bool = False,
        random_state: Any = 0,
        verbose: bool = False,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.estimate, self.method, self.effort, self.steps = estimate, method, effort, steps
        self.categorical, self.add_indicator, self.random_state = categorical, add_indicator, random_state
        self.group, self.order, self.past_only = group, order, past_only
        self.verbose, self.options = verbose, options

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X, which may have gaps. y is ignored."""
        self._takes_frames = _is_frame(X)
        table = self._table(X, reset=True)
        is_seed = isinstance(self.random_state, int | np.integer)
        self._seed = int(self.random_state if is_seed else check_random_state(self.random_state).randint(2**31))
        own = {name: getattr(self, name) for name in ("method", "effort", "steps", "categorical", "group", "order")}
        # Whole numbers that all differ would be taken for identifiers, which an array is not there to hold.
        numeric = [] if _is_frame(X) else [name for name in table.columns if name not in self._categories()]
        keywords: dict[str, Any] = own | {"numeric": numeric} | self._run_options() | dict(self.options or {})
        keywords.setdefault("independent", keywords["group"] is None and keywords["order"] is None)
        self.model_ = _api.fit(table, **keywords)
        self._names = list(table.columns)
        self._drawn_rows = 0
        described = self.model_.describe()["columns"]
        self.inapplicable_ = {
            j: _inapplicable.choose(table, j) for j, column in enumerate(described) if column.get("may_stay_blank")
        }
        self.indicator_ = None
        if self.add_indicator:
            self.indicator_ = MissingIndicator(missing_values=1, error_on_new=False).set_output(transform="default")
            _, gaps = self._fill_and_mark(table, self._run_options() | {"quiet": True})
            self.indicator_.fit(gaps)
        return self

    def transform(self, X: Any) -> Any:
        """Return X with its gaps filled."""
        check_is_fitted(self)
        table = self._table(X, reset=False)
        keywords: dict[str, Any] = self._run_options() | {"estimate": self.estimate, "past_only": self.past_only}
        if self.estimate == "draw":
            keywords["offset"] = self._take_offset(len(table))
        if self.indicator_ is None:
            filled = _renamed(self.model_.impute(_renamed(table, self._names), **keywords), table.columns)
        else:
            filled = self._with_indicators(*self._fill_and_mark(table, keywords))
        filled = _inapplicable.mark(filled, self.inapplicable_)
        return filled if self._takes_frames and _is_frame(X) else filled.to_numpy(dtype=table.dtypes.iloc[0], copy=True)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Any:
        """Return the input's names, then ``missingindicator_NAME`` for each indicator."""
        check_is_fitted(self)
        names = _check_feature_names_in(self, input_features)
        if self.indicator_ is None:
            return names
        return np.concatenate([names, self.indicator_.get_feature_names_out(names)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.non_deterministic = self.estimate == "draw"
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _table(self, X: Any, reset: bool) -> Any:
        """Check X against what was fitted, and return it as a frame."""
        if self._takes_frames and _is_frame(X):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        limits = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan", "ensure_min_samples": 1 + reset}
        return pd.DataFrame(validate_data(self, X, reset=reset, **limits))

    def _take_offset(self, rows: int) -> int:
        """Number these rows after all that were drawn before."""
        with _COUNTING:
            self._drawn_rows += rows
            return self._drawn_rows - rows

    def _fill_and_mark(self, table: Any, keywords: Mapping[str, Any]) -> tuple[Any, Any]:
        """Return the filled table, and ones where it had gaps. Only the engine knows all their spellings."""
        width = self.n_features_in_
        marked = self.model_._impute(
            _renamed(table, self._names), {**keywords, "mark": True, "gap_columns": range(width)}
        )
        if isinstance(marked, pd.DataFrame):
            filled, marks = marked.iloc[:, :width], marked.iloc[:, width:]
        else:
            filled, marks = marked[:, :width], marked[:, width:]
        return filled, (marks.to_numpy().astype(bool) | _nulls(table)).astype(np.int8)

    def _with_indicators(self, filled: Any, gaps: Any) -> Any:
        assert self.indicator_ is not None
        names = self.get_feature_names_out()
        marks = dict(zip(names[self.n_features_in_ :], self.indicator_.transform(gaps).T, strict=True))
        filled = _renamed(filled, names[: self.n_features_in_])  # later steps refuse a mix of numbers and text as names
        return filled.assign(**marks) if isinstance(filled, pd.DataFrame) else filled.with_columns(**marks)

    def _categories(self) -> list[Any]:
        return [] if self.categorical is None else list(self.categorical)

    def _run_options(self) -> dict[str, Any]:
        return {"seed": self._seed, "quiet": not self.verbose, "threads": (self.options or {}).get("threads")}


def _is_frame(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) or type(X).__module__.startswith("polars.dataframe")


def _renamed(frame: Any, names: Any) -> Any:
    """Columns go by position, as everywhere in scikit-learn."""
    if isinstance(frame, pd.DataFrame):
        return frame.set_axis(names, axis=1)
    return frame.rename(dict(zip(frame.columns, map(str, names), strict=True)))


def _nulls(frame: Any) -> Any:
    if isinstance(frame, pd.DataFrame):
        return frame.isna().to_numpy()
    return np.column_stack([column.is_null().to_numpy() for column in frame.fill_nan(None)])
