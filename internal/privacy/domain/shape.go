package domain

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// A cell's shape is a number or a date that is spelled as it is, with other digits: $2,047.35 has the shape $1,111.11.
// Most of a column shares a few shapes, so they pass a threshold cheaply, and the ordinary inference can read them.

// The shapes of all other cells. A code has a leading zero.
const textShape, codeShape = "text", "code"

const (
	longestShape = 40
	// Numbers with manyPlaces or more decimals are taken for floats, and all get mostPlaces.
	manyPlaces, mostPlaces = 10, 15
)

// findScales releases the frequent shapes of each column, and gives a scale to those of numbers or dates.
func (f *Finder) findScales(columns []*Column, data *Data, share float64) {
	shown := &table.Table{Columns: make([]table.Column, len(columns)), Dialect: f.Dialect}
	for j, c := range columns {
		if c.source != shaped {
			continue
		}
		noisy, _ := f.Account.Frequent("kinds and spellings", data.columns[j].tally(c.shaper()), share*f.each)
		for i, shape := range c.measuredShapes(noisy) {
			if i == len(shown.Rows) {
				shown.Rows = append(shown.Rows, make([]string, len(columns)))
			}
			shown.Rows[i][j] = shape
		}
		f.Progress()
	}
	spellings, _ := schema.Spellings(shown)
	for j, c := range columns {
		c.scale = c.scaleFor(spellings[j])
		if c.scale != nil {
			c.scale.declare(c.Declared, c.missing)
		}
	}
}

// measuredShapes returns the shapes of numbers and dates, unless the column is one of text or codes.
func (c *Column) measuredShapes(noisy map[string]float64) []string {
	text, codes, measured := noisy[textShape], noisy[codeShape], 0.0
	delete(noisy, textShape)
	delete(noisy, codeShape)
	for _, count := range noisy {
		measured += count
	}
	if c.Declared.Kind == "" && (2*text > measured || 50*codes > measured) {
		return nil
	}
	return slices.Sorted(maps.Keys(noisy))
}

// scaleFor lets a declaration win. A declared kind none of whose shapes was released is read as typed formats spell it.
func (c *Column) scaleFor(found schema.Spelling) *scale {
	d, shapes := c.Declared, found.Cells
	switch {
	case c.source != shaped:
		return nil
	case d.Kind.IsMoment() && found.Layout == nil:
		shapes = []string{map[schema.Kind]string{schema.Date: "1111-11-11", schema.Time: "11:11:11", schema.Timestamp: "1111-11-11T11:11:11"}[d.Kind]}
		layout, _ := calendar.Learn(shapes, calendar.YearFirst)
		return momentScale(layout, shapes)
	case found.Layout != nil && !d.Kind.IsNumber():
		layout, read := calendar.Learn(shapes, d.DateOrder)
		if d.DateOrder == "" || read == 0 {
			layout = *found.Layout
		}
		return momentScale(layout, shapes)
	case numeral.Notations[string(d.Kind)] != nil:
		return numberScale(numeral.Style{Spelling: numeral.Spelling{Mark: ".", Notation: string(d.Kind)}})
	case shapes == nil && d.Kind == schema.Number:
		shapes = []string{"1111.11"}
	case shapes == nil && d.Kind == "":
		return nil
	}
	style := numeral.Learn(shapes, cmp.Or(d.Decimal, found.Style.Mark))
	if d.Kind == schema.Integer {
		style.Places = 0
	}
	style.MinPlaces = min(style.MinPlaces, max(style.Places, 1)*min(len(shapes), 1))
	return numberScale(style)
}

// shaper returns the function from a cell to its shape. It remembers the slow part, which depends on the mask alone.
func (c *Column) shaper() func(cell string) string {
	known := map[string]string{}
	return func(cell string) string {
		switch {
		case c.IsGap(cell):
			return noKey
		case len(cell) > longestShape || !strings.ContainsAny(cell, digits):
			return textShape
		}
		masked := mask(cell)
		if known[masked] == "" {
			known[masked] = cmp.Or(momentShape(masked), numberShape(masked), textShape)
		}
		return known[masked]
	}
}

const digits = "0123456789"

var (
	digitRun = regexp.MustCompile(`\d+`)
	wordRun  = regexp.MustCompile(`\pL+`)
)

// mask keeps of each run of digits only its length, its zeros in front, and whether it could be a month or a day.
func mask(cell string) string {
	if x, err := strconv.ParseFloat(cell, 64); err == nil && strings.ContainsAny(cell, "eE") {
		cell = strconv.FormatFloat(x, 'f', -1, 64)
	}
	if t, err := time.Parse("20060102", cell[:min(len(cell), 8)]); err == nil && calendar.IsRecent(t) && (len(cell) == 8 || cell[8] == 'T') {
		return "20111111" + mask(cell[8:])
	}
	masked := []byte(cell)
	for start := 0; start < len(cell); start++ {
		end := len(cell) - len(strings.TrimLeft(cell[start:], digits))
		run := cell[start:end]
		switch {
		case strings.Trim(run, "0") == "":
		case len(run) == 2 && run > "31":
			copy(masked[start:], "45")
		case len(run) == 2 && run > "12":
			copy(masked[start:], "13")
		default:
			copy(masked[start:], strings.Repeat("1", len(run)))
			masked[start] = min(run[0], '1')
		}
		start = end
	}
	return string(masked)
}

// momentShape keeps what tells a day from a month, and the zeros at the end of a time. It is "" for what is no date or time.
func momentShape(masked string) string {
	isMoment := func(order calendar.Order) bool {
		_, read := calendar.Learn([]string{masked}, order)
		return read > 0
	}
	switch {
	case strings.HasPrefix(masked, "20111111"):
		return masked
	case strings.Trim(masked, digits) == "" || !slices.ContainsFunc(calendar.Orders, isMoment):
		return ""
	}
	shape := wordRun.ReplaceAllStringFunc(masked, wordShape)
	runs := digitRun.FindAllStringIndex(shape, -1)
	doubtful := dayOrMonthFirst.MatchString(shape)
	out := []byte(shape)
	for k, run := range runs {
		endsInZeros := !strings.ContainsAny(shape[run[0]:], digits[1:])
		isDay := doubtful && k < 2 && shape[run[0]:run[1]] == "13"
		if !endsInZeros && !isDay {
			copy(out[run[0]:], strings.Repeat("1", run[1]-run[0]))
		}
	}
	return string(out)
}

var dayOrMonthFirst = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d`)

// wordShape puts January for any month, Monday for any day and PM for AM, at the same length and in the same case.
func wordShape(word string) string {
	for _, name := range []string{"Jan", "January", "Mon", "Monday", "PM", "pm"} {
		_, err := time.Parse(name, word)
		switch {
		case err != nil:
		case word == strings.ToUpper(word):
			return strings.ToUpper(name)
		case word == strings.ToLower(word):
			return strings.ToLower(name)
		default:
			return name
		}
	}
	return word
}

// numberShape keeps the unit, the separators and the count of decimals. It is "" for what is no number.
func numberShape(masked string) string {
	masked = strings.TrimLeft(masked, "+-")
	if len(masked) > 1 && masked[0] == '0' && strings.Trim(masked, digits) == "" {
		return codeShape
	}
	cells := []string{masked}
	marks, mark := numeral.Weigh(cells), "."
	if marks.Comma > 0 {
		mark = ","
	}
	style := numeral.Learn(cells, mark)
	if _, ok := style.Parse(masked); !ok || style.Colons > 0 {
		return ""
	}
	if style.Notation != "" {
		return numeral.Notations[style.Notation].Format(111111)
	}
	if marks.Either != "" { // 1,111 is left for other cells to settle
		return style.Prefix + "1" + masked[strings.LastIndexAny(masked, digits)-3:]
	}
	shape := style.Prefix + "1" + style.Group + "111"
	_, fraction, hasMark := strings.Cut(masked, mark)
	places := len(fraction) - len(strings.TrimLeft(fraction, digits))
	switch {
	case !hasMark || places == 0:
	case places >= manyPlaces:
		shape += mark + strings.Repeat("1", mostPlaces)
	case style.Places == 0:
		shape += mark + strings.Repeat("0", places)
	default:
		shape += mark + strings.Repeat("1", places)
	}
	return shape + style.Suffix
}
