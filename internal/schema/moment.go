package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// dateReading is one way to read a column of dates or times.
type dateReading struct {
	order  calendar.Order // "" if the order makes no difference
	layout calendar.Layout
}

// readDates returns the different readings that explain the most cells, if that is most of them.
func readDates(cells []string) []dateReading {
	var best []dateReading
	cells = slices.DeleteFunc(slices.Clone(cells), calendar.IsInfinite)
	most := len(cells)/2 + 1
	for _, order := range calendar.Orders {
		layout, read := calendar.Learn(cells, order)
		if read > most {
			best, most = nil, read
		}
		if read == most {
			best = append(best, dateReading{order, layout})
		}
	}
	if len(best) == len(calendar.Orders) && slices.Equal(best[0].layout.Patterns, best[1].layout.Patterns) {
		return []dateReading{{layout: best[0].layout}}
	}
	return best
}

var orderNames = map[calendar.Order]string{
	calendar.DayFirst: "day first", calendar.MonthFirst: "month first", calendar.YearFirst: "year first",
}

// likeliest chooses among readings that all hold: by the table's other dates,
// then by local custom, as dots, semicolons and decimal commas show it.
func (e *evidence) likeliest(readings []dateReading) dateReading {
	pattern := readings[0].layout.Patterns[0]
	custom := calendar.DayFirst
	if strings.Contains(pattern, "/") && !e.semicolons && e.marks[","] == 0 {
		custom = calendar.MonthFirst
	}
	weight := func(r dateReading) int {
		if r.order == custom {
			return 2*e.orders[r.order] + 1
		}
		return 2 * e.orders[r.order]
	}
	return slices.MaxFunc(readings, func(a, b dateReading) int { return cmp.Compare(weight(a), weight(b)) })
}

// readMoments learns the column's layout, and returns the cells that it cannot read.
func (in *inference) readMoments() (unparsed tally, ambiguous bool) {
	reading := dateReading{order: in.declared.DateOrder}
	var readings []dateReading
	if reading.order != "" {
		reading.layout, _ = calendar.Learn(in.present.cells, reading.order)
	} else {
		readings = readDates(in.present.cells)
	}
	if readings != nil {
		reading = in.table.likeliest(readings)
	}
	in.Layout, in.Order = &reading.layout, reading.order
	_, finite := in.present.split(calendar.IsInfinite)
	return in.setAsideTokens(unparsedBy(finite, in.Layout.Parse)), len(readings) > 1
}

func guessMoment(in *inference) (bool, error) {
	if in.dates == nil || numeral.AreDurations(in.present.cells) || in.namesCodes() && in.allDigits() {
		return false, nil
	}
	unparsed, ambiguous := in.readMoments()
	if in.dropZeroDate(unparsed) {
		unparsed = tally{}
	}
	switch {
	case in.Layout.Patterns == nil, in.allDigits() && (unparsed.total > 0 || !in.recentYears()):
	case unparsed.total == 0:
		in.is(MomentKind(in.Layout), "written as "+in.Layout.String())
		in.noteMoments(ambiguous)
		in.settleCentury()
		return true, nil
	case in.areTypos(unparsed):
		return false, in.unparsedError(unparsed, "a "+string(MomentKind(in.Layout)))
	}
	in.Layout, in.Order = nil, ""
	return false, nil
}

// dropZeroDate takes 00000000 for a gap if it is the only unparsed cell among dates such as 20240331.
// Anywhere else it is a code.
func (in *inference) dropZeroDate(unparsed tally) bool {
	const zero = "00000000"
	if !slices.Equal(unparsed.cells, []string{zero}) || in.declared.Missing != nil || IsLiteral(in.source) {
		return false
	}
	if !in.recentYears() {
		return false
	}
	in.Missing = append(in.Missing, zero)
	in.GuessedMissing = append(in.GuessedMissing, zero)
	in.dropGaps()
	return true
}

func forceMoment(in *inference) error {
	err := in.requireMoments("a " + string(in.Kind))
	if err != nil || in.Kind == Empty {
		return err
	}
	kind := MomentKind(in.Layout)
	if kind != in.Kind {
		return in.cellError(in.present.cells[0], fmt.Sprintf("is a %s, but the column is declared a %s", kind, in.Kind), "declare it with kind: "+string(kind))
	}
	return nil
}

// requireMoments learns the layout of a column that is declared to hold dates or times.
func (in *inference) requireMoments(what string) error {
	unparsed, ambiguous := in.readMoments()
	switch {
	case unparsed.total > 0:
		return in.unparsedError(unparsed, what)
	case in.Layout.Patterns == nil:
		in.Layout, in.Order = nil, ""
		in.is(Empty, "no finite values")
	default:
		in.noteMoments(ambiguous)
		in.settleCentury()
	}
	return nil
}

func (in *inference) noteMoments(ambiguous bool) {
	if slices.ContainsFunc(in.present.cells, calendar.IsInfinite) {
		in.note("infinite dates stay as they are but are not learned from", "")
	}
	if ambiguous {
		in.note("the order of day and month is ambiguous; dates are read "+orderNames[in.Order],
			"to change that, set date_order: dmy, mdy or ymd for the column in a %v file", fault.Schema)
	}
}

// pastWords in a column's name say that its dates have all been.
var pastWords = []string{"birth", "birthday", "birthdate", "dateofbirth", "born", "dob", "death", "died"}

// settleCentury chooses the hundred years that two digits stand for, unless they are declared.
func (in *inference) settleCentury() {
	if !in.Layout.HasShortYear() {
		return
	}
	in.Layout.FirstYear = in.declared.FirstYear
	if in.Layout.FirstYear != 0 {
		return
	}
	present := time.Now().Year()
	first, last := in.Layout.GuessCentury(in.present.cells, present, hasWord(in.Name, pastWords))
	if first/100 != present/100 || last > present {
		in.note(fmt.Sprintf("years have two digits, and are taken to lie between %d and %d", in.Layout.FirstYear, in.Layout.FirstYear+99),
			"to change that, set first_year for the column in a %v file", fault.Schema)
	}
}

// MomentKind is the kind of a column with this layout.
func MomentKind(layout *calendar.Layout) Kind {
	switch {
	case !layout.HasClock():
		return Date
	case !layout.HasDate():
		return Time
	}
	return Timestamp
}

func (in *inference) allDigits() bool { return every(in.present.cells, isDigits) }

func isDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func (in *inference) recentYears() bool {
	return every(in.present.cells, func(cell string) bool {
		t, ok := in.Layout.Parse(cell)
		return !ok || calendar.IsRecent(t)
	})
}
