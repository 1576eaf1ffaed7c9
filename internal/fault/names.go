package fault

import (
	"fmt"
	"strconv"
	"strings"
)

// The options that library messages mention.
var (
	Categorical = option("categorical", "ColumnOptions.Categorical")
	Numeric     = option("numeric", "ColumnOptions.Numeric")
	Ignore      = option("ignore", "ColumnOptions.Ignore")
	Personal    = option("personal", "ColumnOptions.Personal")
	Person      = option("person", "ColumnOptions.Person")
	Public      = option("public", "ColumnOptions.Public")
	Group       = option("group", "ColumnOptions.Group")
	Order       = option("order", "ColumnOptions.Order")
	Independent = toggle("independent", "ColumnOptions.Independent")
	NA          = option("na", "ColumnOptions.NA")
	Rule        = option("rule", "ColumnOptions.Rules")
	DropRule    = option("drop-rule", "ColumnOptions.DropRules")
	Schema      = option("schema", "ColumnOptions.Schema")

	Method     = option("method", "FitOptions.Method")
	Steps      = option("steps", "FitOptions.Steps")
	Seed       = option("seed", "FitOptions.Seed")
	Settings   = option("set", "FitOptions.Settings")
	FitSampler = option("sampler", "FitOptions.Sampler")
	FitDraws   = option("draws", "FitOptions.Draws")
	By         = option("by", "FitOptions.By")
	FitFormula = option("formula", "FitOptions.Formula")
	Weights    = option("weights", "FitOptions.Weights")
	Shareable  = toggle("shareable", "FitOptions.Shareable")

	Epsilon       = option("epsilon", "FitOptions.Epsilon")
	Delta         = option("delta", "FitOptions.Delta")
	RowsPerPerson = option("rows-per-person", "FitOptions.RowsPerPerson")

	Estimate         = option("estimate", "ImputeOptions.Estimate")
	Draws            = option("draws", "ImputeOptions.Draws")
	Interval         = option("interval", "ImputeOptions.Interval")
	Mark             = toggle("mark", "ImputeOptions.Mark")
	FillInapplicable = option("fill-inapplicable", "ImputeOptions.FillInapplicable")

	Where        = option("where", "GenerateOptions.Where")
	Groups       = option("groups", "GenerateOptions.Groups")
	Balance      = option("balance", "GenerateOptions.Balance")
	NoProtection = toggle("no-protection", "GenerateOptions.NoProtection")

	Holdout          = option("holdout", "SyntheticOptions.Holdout")
	Target           = option("target", "SyntheticOptions.Target")
	Formula          = option("formula", "SyntheticOptions.Formula")
	SyntheticWeights = option("weights", "SyntheticOptions.Weights")
	Truth            = option("truth", "ImputedOptions.Truth")
	DF               = option("df", "PoolOptions.DF")

	Delimiter = option("delimiter", "Options.Delimiter")
	Encoding  = option("encoding", "Options.Encoding")
	NoHeader  = toggle("no-header", "Options.NoHeader")
	Sheet     = option("sheet", "Options.Sheet")
	Table     = option("table", "Options.Table")
	Query     = option("query", "Options.Query")
	OutTable  = option("out-table", "Options.OutTable (or WriteOptions.Table)")
	Format    = option("format", "Options.Format")
	Replace   = toggle("replace", "Options.Replace")
)

// The commands that library messages mention.
var (
	Inspect     = Text{"impugen inspect", "impugen.inspect()", "impugen.Inspect", "impugen::inspect()"}
	WriteSchema = Text{"inspect --schema-out", "impugen.inspect(schema_out=...)", "Description.Schema", "impugen::inspect(schema_out=...)"}
	SaveModel   = Text{"impugen fit DATA -o MODEL", "impugen.fit(data).save(path)", "impugen.Fit and Model.Save", "impugen::fit(data, output=path)"}
)

// Flag names an option by its flag. Python's keyword and R's argument are the same, with _ for -.
func Flag(name string) Text {
	return Text{Command: "--" + name, Python: strings.ReplaceAll(name, "-", "_") + "="}
}

func option(flag, field string) Text {
	t := Flag(flag)
	t.Go = field
	return t
}

// toggle is an option whose flag takes no value.
func toggle(flag, field string) Text {
	t := option(flag, field)
	t.Python, t.R = t.Python+"True", t.Python+"TRUE"
	return t
}

// With gives an option a value, which is a string or a number, spelled so that it can be pasted.
func (t Text) With(value any) Text {
	word := fmt.Sprint(value)
	literal := word
	if text, ok := value.(string); ok {
		word, literal = shellWord(text), Quote(text)
	}
	return Text{Command: t.Command + " " + word, Python: t.Python + literal, Go: t.Go + " = " + literal}
}

const longestQuote = 60

// Quote keeps a long cell from flooding a message.
func Quote(cell string) string {
	runes := []rune(cell)
	if len(runes) > longestQuote {
		cell = string(runes[:longestQuote]) + "…"
	}
	return strconv.Quote(cell)
}

func shellWord(s string) string {
	if s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_./-") == "" {
		return s
	}
	if strings.ContainsAny(s, "$`\\\"!") && len(s) <= longestQuote && !strings.ContainsAny(s, "'\n\x1b") {
		return "'" + s + "'"
	}
	return Quote(s)
}
