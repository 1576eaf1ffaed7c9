\name{arguments}
\alias{arguments}
\title{Further Arguments of ImpuGen's Functions}
\description{
Each flag of the \command{impugen} command is an argument, with \code{_} for \code{-}. None is needed.
\code{NULL} and \code{FALSE} are the same as leaving one out, and one that would have no effect is an error.

Columns are named in a character vector, in which \code{"#3"} is the third. Conditions and rules are text in the
engine's own language, such as \code{'age >= 65 and city in ["Lyon", "Oslo"]'}.
}
\section{Every function}{
\describe{
\item{\code{seed}}{Makes the call repeatable. Without it, a call that draws takes its seed from \R's generator, so
\code{\link{set.seed}} repeats it. Other calls always give the same result.}
\item{\code{threads}}{Use at most so many threads. The default is all cores, and the result is the same.}
\item{\code{quiet}}{Show no progress, notes or summary. They are messages.}
}}
\section{Columns}{
These correct what \code{\link{inspect}} shows. With a \code{model}, give them to \code{\link{fit}}.
\describe{
\item{\code{categorical}, \code{numeric}}{Read these columns as categories, or as numbers.}
\item{\code{ignore}}{Neither learn from nor fill these columns.}
\item{\code{na}}{Further values that mean a gap, such as \code{-999} or \code{""}.}
\item{\code{group}, \code{order}}{The columns in which a group's rows agree, and the column of times. Both are found by default.}
\item{\code{independent}}{Look for no group or order, and take each row alone.}
\item{\code{personal}}{Never learn or store these columns, and generate fakes for them.}
\item{\code{person}}{The column that says whose row it is. It is found by default.}
\item{\code{public}}{Columns whose values name no one, and so need no fakes.}
\item{\code{rule}}{Rules that new values keep, such as \code{"start <= end"}.}
\item{\code{drop_rule}}{Rules that were found in the table and are not to be kept, or \code{"all"}.}
\item{\code{schema_out}}{In \code{inspect}, write the columns to this YAML file, to edit.}
\item{\code{schema}}{Read such a file.}
}}
\section{Fitting}{
These apply to \code{\link{fit}}, and to any function that is given no \code{model}.
\describe{
\item{\code{effort}}{\code{"fast"}, \code{"default"} or \code{"best"}.}
\item{\code{steps}}{Train for at most so many steps.}
\item{\code{time}}{End the fit within about this long: seconds, a \code{difftime}, or text such as \code{"2m"}.
It may end much sooner on a small table. The replicas for \code{draws} or \code{m}, and the output, come on top.}
\item{\code{method}}{The model: \code{"cellwise"} (the default), \code{"impugen"} or \code{"tabgenddpm"}.}
\item{\code{set}}{A named list of a method's own settings, for experiments. Their names may change.}
\item{\code{device}}{The device to train on, which is \code{"cpu"}.}
\item{\code{epsilon}, \code{delta}}{Make the model and its generated rows differentially private.}
\item{\code{rows_per_person}}{With \code{epsilon} and \code{person}, use at most so many of each one's rows.}
\item{\code{shareable}}{In \code{fit}, keep every value that fewer than five people have out of the model.}
}}
\section{Trials and surveys}{
These also apply wherever a model is fitted.
\describe{
\item{\code{by}}{Fit a model for each level of this column, such as the arms of a trial.}
\item{\code{formula}}{The analysis that draws and generated rows must preserve, such as \code{y ~ trt * x}.
A report and \code{\link{evaluate}} compare it.}
\item{\code{weights}}{The column of survey weights, as \code{"w"} or \code{~w}.}
}}
\section{Filling}{
\describe{
\item{\code{estimate}}{The kind of fill: \code{"median"} (the default), \code{"mean"}, \code{"draw"} or \code{"zero-start"}.}
\item{\code{columns}}{Fill only these columns.}
\item{\code{draws}}{In \code{impute}, stack so many completed tables, numbered by \code{.imp} and \code{.id}.
In \code{fit}, prepare the model for so many.}
\item{\code{shift}}{Add to the fills of some columns, as \code{c(income = -500)}. As text, a shift may multiply and
have a condition, as in \code{'income*=0.8 where arm == "drug"'}.}
\item{\code{mark}}{Add a logical column \code{NAME_was_filled} for each column with gaps.}
\item{\code{interval}}{Add \code{NAME_lower} and \code{NAME_upper} at this level, such as 0.9, or a category's \code{NAME_probability}.}
\item{\code{probabilities}}{Add the probability of every level of each filled category.}
\item{\code{fill_inapplicable}}{Also fill the gaps that mean \dQuote{does not apply}, in these columns or in \code{"all"}.}
\item{\code{past_only}}{In a series, never fill a row from later ones.}
}}
\section{Generating}{
\describe{
\item{\code{complete}}{Leave no gaps. By default they fall as in the source.}
\item{\code{where}}{Conditions that every row meets.}
\item{\code{given}}{A table of partial rows to complete, in place of \code{n}.}
\item{\code{balance}}{A column whose classes get equal shares.}
\item{\code{groups}}{Make so many whole groups, in place of \code{n}.}
\item{\code{scale}}{Give each table of a database so many times its rows.}
\item{\code{no_protection}}{Allow real names, rare levels, extreme values and copies of real rows.}
\item{\code{sampler}}{How rows are drawn: \code{"auto"} (the default), \code{"reveal"}, \code{"edm"}, \code{"dmr"} or \code{"ddpm"}.}
}}
\section{Checking}{
\describe{
\item{\code{threshold}}{List the cells whose surprise is at least this.}
\item{\code{blank}}{Return the table with \code{NA} in place of its suspects, ready for \code{impute}.}
\item{\code{score}}{Return the table with each row's score in a new column, \code{surprise}.}
\item{\code{fail_above}}{Signal an error if more than this share of the cells are suspects.}
}}
\section{Judging}{
\describe{
\item{\code{summary}}{In \code{impute} and \code{generate}, \code{TRUE} returns a list of the \code{data} and a
\code{summary} of what was done to each column. A path writes that as JSON.}
\item{\code{report}}{Also write a report to this HTML file.}
\item{\code{holdout}}{Real rows that the generator never saw.}
\item{\code{truth}}{The table before its cells were hidden.}
\item{\code{target}}{Compare the effects on this column, and its prediction.}
\item{\code{fail_on}}{Signal an error if such a condition holds, as \code{"detector_auc > 0.7"}.}
}}
\section{Files and databases}{
Any table may be a path or a PostgreSQL URL.
\describe{
\item{\code{delimiter}, \code{encoding}, \code{no_header}}{How to read CSV. The first two are guessed by default.}
\item{\code{sheet}, \code{table}, \code{query}}{The part of a workbook or a database to read.}
\item{\code{database}}{Take a folder, a workbook or a database whole.}
\item{\code{output}}{Write the table or the model there, and return \code{NULL}. The name sets a table's format.}
\item{\code{out_table}}{The database table to write.}
\item{\code{replace}}{Replace that table's rows, or the files of a whole database.}
\item{\code{format}}{The extension of the files in an output folder.}
}}
