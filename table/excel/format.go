package excel

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/impugen/impugen/internal/native"
	"github.com/impugen/impugen/table"
)

// A numberFormat is a format code such as 0.0%, or the number of a built-in format after an equals sign.
type numberFormat string

const general numberFormat = "=0"

func formatOf(style *excelize.Style) numberFormat {
	if style.CustomNumFmt != nil {
		return numberFormat(*style.CustomNumFmt)
	}
	return numberFormat("=" + strconv.Itoa(style.NumFmt))
}

func (f numberFormat) builtIn() (int, bool) {
	digits, ok := strings.CutPrefix(string(f), "=")
	id, err := strconv.Atoi(digits)
	return id, ok && err == nil
}

func (f numberFormat) applyTo(style *excelize.Style) {
	style.NumFmt, style.CustomNumFmt, style.DecimalPlaces = 0, new(string(f)), nil
	if id, ok := f.builtIn(); ok {
		style.NumFmt, style.CustomNumFmt = id, nil
	}
}

// tokens are the parts of a format code for a positive number.
func (f numberFormat) tokens() []nfp.Token {
	parser := nfp.NumberFormatParser()
	if sections := parser.Parse(string(f)); len(sections) > 0 {
		return sections[0].Items
	}
	return nil
}

// clockLetters has a letter for each part of a date or time that a format code shows, such as "ymd".
func (f numberFormat) clockLetters() (letters string) {
	for _, token := range f.tokens() {
		if (token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes) && !strings.Contains(token.TValue, "/") {
			letters += strings.ToLower(token.TValue)
		}
		if token.TType == nfp.TokenTypeElapsedDateTimes {
			letters += "h" // [mm] counts minutes, not months
		}
	}
	return letters
}

// shows returns Date, Time or Timestamp for a format that shows a number as one, and otherwise Float.
func (f numberFormat) shows() table.Type {
	if id, ok := f.builtIn(); ok {
		switch {
		case id == 22:
			return table.Timestamp
		case 18 <= id && id <= 21 || 32 <= id && id <= 33 || 45 <= id && id <= 47:
			return table.Time
		case 14 <= id && id <= 17 || 27 <= id && id <= 36 || 50 <= id && id <= 58:
			return table.Date
		}
		return table.Float
	}
	code := f.clockLetters()
	switch day, clock := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs"); {
	case day && clock:
		return table.Timestamp
	case clock:
		return table.Time
	case day || strings.Contains(code, "m"):
		return table.Date
	}
	return table.Float
}

// digitMask returns a format that pads a code with zeros, such as 00000 or 000-00-0000, without its quotes.
// For any other it returns "".
func (f numberFormat) digitMask() (mask string) {
	if _, builtIn := f.builtIn(); builtIn {
		return ""
	}
	for _, token := range f.tokens() {
		separator := token.TType == nfp.TokenTypeLiteral && !slices.ContainsFunc([]rune(token.TValue), notSeparator)
		if token.TType != nfp.TokenTypeZeroPlaceHolder && !separator {
			return ""
		}
		mask += token.TValue
	}
	if strings.Count(mask, "0") < 2 {
		return ""
	}
	return strings.TrimSpace(mask)
}

func notSeparator(c rune) bool { return !unicode.IsSpace(c) && !strings.ContainsRune("-/()", c) }

// masked spells a whole number as a digit mask shows it. Digits beyond the mask go first.
func masked(digits, mask string) string {
	shown := []byte(mask)
	for i := len(shown) - 1; i >= 0 && digits != ""; i-- {
		if shown[i] == '0' {
			shown[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(shown)
}

// unmasked returns the number that a digit mask would show as some text.
func unmasked(text, mask string) (float64, bool) {
	if mask == "" {
		return 0, false
	}
	digits := strings.Map(func(c rune) rune {
		if notSeparator(c) {
			return c
		}
		return -1
	}, text)
	n, err := strconv.ParseUint(digits, 10, 64)
	return float64(n), err == nil && len(digits) <= excelDigits && masked(strconv.FormatUint(n, 10), mask) == text
}

// A styleFormat is a number format, and what it says of a number.
type styleFormat struct {
	code  numberFormat
	shows table.Type
	mask  string
}

// hidesDay reports whether a number that is shown as a time of day is a whole timestamp, being too large for a duration.
func (f styleFormat) hidesDay(days float64) bool {
	const firstLikelyDay = 10_000 // in 1927
	return f.shows == table.Time && days >= firstLikelyDay && f.code != "=46" && !strings.Contains(strings.ToLower(string(f.code)), "[h")
}

func (f numberFormat) parse() styleFormat { return styleFormat{f, f.shows(), f.digitMask()} }

// A Native is "excel text", "mixed excel" and a format, or "excel value" and a format.
const (
	nativeText  = "excel text"
	nativeMixed = native.Mixed + "excel "
	nativeValue = "excel value "
)

// columnFormat is the format for a column's new numbers and dates.
func columnFormat(column table.Column) numberFormat {
	for _, prefix := range []string{nativeValue, nativeMixed} {
		if code, ok := strings.CutPrefix(column.Native, prefix); ok && code != "" {
			return numberFormat(code)
		}
	}
	switch column.Type {
	case table.Date:
		return "yyyy-mm-dd"
	case table.Time:
		return "hh:mm:ss"
	case table.Timestamp:
		return "yyyy-mm-dd hh:mm:ss"
	}
	if column.Prefix+column.Suffix == "" {
		return general
	}
	return numberFormat(literal(column.Prefix) + "General" + literal(column.Suffix))
}

// literal quotes text for a format code, in which even a percent sign then changes nothing.
func literal(text string) string {
	if text == "" {
		return ""
	}
	return `"` + strings.ReplaceAll(text, `"`, "") + `"`
}
