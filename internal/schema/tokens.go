package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/table"
)

// tokenClass says what a usual spelling of a gap is in a column of text. Among numbers and dates it is always a gap.
type tokenClass int

const (
	noToken  tokenClass = iota
	certain             // a gap
	doubtful            // a gap or a level: NA is also North America, and - is also "none"
	numeric             // a level, unless the table's numbers use it too: .c is also a file's extension
)

// tokenClasses is keyed in lower case.
var tokenClasses = map[string]tokenClass{
	"na": doubtful, "n/a": doubtful, "n.a.": doubtful, "n.a": doubtful, ".": doubtful, "..": doubtful,
	"-": doubtful, "--": doubtful, "---": doubtful, "–": doubtful, "—": doubtful,
	"?": certain, "null": certain, "(null)": certain, "nan": certain, "-nan": certain, "nat": certain, "<na>": certain,
	`\n`: certain, "(blank)": certain, "#n/a": certain, "#na": certain, "#null!": certain, "#div/0!": certain,
	"#value!": certain, "#ref!": certain, "#num!": certain, "#name?": certain,
}

// startsToken spares most cells the look-up. It has the first byte of each token, in either case, and of missingCode.
var startsToken = func() (starts [256]bool) {
	for token := range tokenClasses {
		starts[token[0]], starts[strings.ToUpper(token)[0]] = true, true
	}
	starts['.'], starts[':'] = true, true
	return starts
}()

var (
	// missingCode matches Stata's .a to .z, SAS's .A to .Z and ._, and Eurostat's colon with any flags.
	missingCode = regexp.MustCompile(`^(\.[a-zA-Z_]|:( ?[a-z]{1,3})?)$`)
	// zeroDate matches what MySQL stores for no date, in any order of its parts.
	zeroDate = regexp.MustCompile(`^(0000[-/.]00[-/.]00|00[-/.]00[-/.]0000)([ T]00:00(:00(\.0+)?)?)?$`)
)

func classOf(cell string) tokenClass {
	var lower [len("#value!")]byte
	switch {
	case cell == "" || cell == "Nan" || cell == "Nat": // two given names
		return noToken
	case len(cell) >= len("0000-00-00") && cell[:2] == "00" && zeroDate.MatchString(cell):
		return numeric
	case len(cell) > len(lower) || !startsToken[cell[0]] || isDigits(cell[len(cell)-1:]):
		return noToken
	case (cell[0] == '.' || cell[0] == ':') && missingCode.MatchString(cell):
		return numeric
	}
	for i := range len(cell) {
		lower[i] = cell[i]
		if 'A' <= cell[i] && cell[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return tokenClasses[string(lower[:len(cell)])]
}

// IsGapToken reports whether a trimmed cell is one of the usual spellings of a gap among numbers or dates.
func IsGapToken(cell string) bool { return classOf(cell) != noToken }

// IsTextGapToken reports whether a trimmed cell is one of the usual spellings of a gap among levels.
func IsTextGapToken(cell string) bool {
	class := classOf(cell)
	return class == certain || class == doubtful
}

// IsLiteral reports whether a column holds text beside real nulls, so that none of its text needs to stand for a gap.
func IsLiteral(column table.Column) bool {
	return column.Type == table.Text && native.HasNulls(column.Native)
}

// MissingIn returns the gap tokens that hold in another table's version of the column.
func (c Column) MissingIn(other table.Column) []string {
	if !IsLiteral(other) {
		return c.Missing
	}
	return slices.DeleteFunc(slices.Clone(c.Missing), func(token string) bool { return slices.Contains(c.GuessedMissing, token) })
}

// gapTokens chooses which of the usual tokens are gaps in this column.
func (in *inference) gapTokens() []string {
	var gaps []string
	for _, token := range in.tokens.cells {
		switch {
		case slices.Contains(in.extraMissing, token):
		case IsLiteral(in.source):
			in.note(quote(token)+" is read as a value, since the format has nulls of its own", "if it is a gap, pass %v", fault.NA.With(token))
		case in.measured || !in.isLevel(token):
			gaps = append(gaps, token)
		default:
			in.note(quote(token)+" is read as a level, not as a gap", "if it is a gap, pass %v", fault.NA.With(token))
		}
	}
	if gaps != nil && !in.measured {
		in.note(list(gaps)+" is read as a gap", "if it is a level, set missing: [] for the column in a %v file", fault.Schema)
	}
	return gaps
}

// isLevel decides a token in a column of text. A doubtful one is a level if gaps are spelled some other way.
func (in *inference) isLevel(token string) bool {
	class := classOf(token)
	switch {
	case class == certain:
		return false
	case in.blanks > 0 || isDash(token) && slices.ContainsFunc(in.plain.cells, isPlus):
		return true
	case in.table.gapTokens[token]:
		return false
	}
	isTickBox := isDash(token) && len(in.plain.cells) == 1
	return class == numeric || in.table.blankGaps || isTickBox || token == "NA" && in.holdsCodes()
}

func isDash(token string) bool { return strings.Trim(token, "-–—") == "" }

// isPlus matches the grades that a minus completes: +, ++, +/-, 2+.
func isPlus(cell string) bool {
	return strings.ContainsAny(cell, "+±") && strings.Trim(cell, "+±/-()1234") == ""
}

// holdsCodes reports whether the plain cells are codes such as EU and SA.
func (in *inference) holdsCodes() bool {
	isCode := func(s string) bool { return len(s) <= 5 && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" }
	return every(in.plain.cells, isCode) && slices.ContainsFunc(in.plain.cells, func(s string) bool { return len(s) == 2 })
}

// setAsideTokens drops from the unparsed cells of a column of numbers or dates the usual tokens that are
// values there. Such a cell stays as it is, and is not learned from. Among a few values it is one more level.
func (in *inference) setAsideTokens(unparsed tally) tally {
	tokens, others := unparsed.split(IsGapToken)
	if in.declared.Kind == "" && in.areLevels(tokens) {
		return unparsed
	}
	return others
}
