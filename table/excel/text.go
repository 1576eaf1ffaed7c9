package excel

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
)

// In a workbook _x000D_ stands for U+000D, so text that reads like that must itself be escaped.
var (
	escape = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)
	// Readers garble two that share an underscore, and drop a surrogate's.
	unescapable = regexp.MustCompile(`_x([[:xdigit:]]{4}_x[[:xdigit:]]{4}|[Dd][89A-Fa-f][[:xdigit:]]{2})_`)
)

// checkText refuses the text that a sheet would not give back.
func checkText(text string) error {
	const hint = "remove it, or write CSV or Parquet"
	if i := strings.IndexFunc(text, outsideXML); i >= 0 {
		c, _ := utf8.DecodeRuneInString(text[i:])
		return fault.WithHint(fmt.Errorf("the cell holds the control character %q, which cannot be written to a sheet", c), hint)
	}
	if found := unescapable.FindString(text); found != "" {
		return fault.WithHint(fmt.Errorf("the cell holds %q, which a sheet would take for a character's code", found), hint)
	}
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return fmt.Errorf("the cell has more than the %d characters that Excel allows", excelize.TotalCellChars)
	}
	return nil
}

func outsideXML(c rune) bool {
	return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == '\ufffe' || c == '\uffff'
}

func escaped(text string) string { return escape.ReplaceAllString(text, "_x005F$0") }

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(found string) string {
		code, _ := strconv.ParseUint(found[len("_x"):len(found)-1], 16, 16)
		return string(rune(code))
	})
}
