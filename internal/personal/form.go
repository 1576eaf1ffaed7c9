package personal

import (
	"strings"
	"unicode"
)

// A form spells a number or code. These marks in it stand for any character of a set.
const (
	anyDigit  = '#'
	highDigit = '%' // as starts an area code, and keeps a number's width
	anyUpper  = '@'
	anyLower  = '&'
	lowerHex  = '~'
	upperHex  = '^'
)

var alphabets = [256]string{
	anyDigit: "0123456789", highDigit: "23456789",
	anyUpper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", anyLower: "abcdefghijklmnopqrstuvwxyz",
	lowerHex: "0123456789abcdef", upperHex: "0123456789ABCDEF",
}

const maxForm = 64

// uuidForm spells random UUIDs, which are version 4.
const uuidForm = "~~~~~~~~-~~~~-4~~~-8~~~-~~~~~~~~~~~~"

func markOf(r rune) rune {
	switch {
	case unicode.IsDigit(r):
		return anyDigit
	case unicode.IsUpper(r):
		return anyUpper
	case strings.ContainsRune(" +-./():*_,", r):
		return r
	}
	return anyLower
}

// formOf keeps nothing of a cell but its length and punctuation.
func formOf(cell string) string {
	form := strings.Map(markOf, whole(cell))
	return form[:min(len(form), maxForm)]
}

// hexFormOf is like formOf, for a cell whose letters are hexadecimal digits.
func hexFormOf(cell string) string {
	mark := string(lowerHex)
	if cell != strings.ToLower(cell) {
		mark = string(upperHex)
	}
	return strings.NewReplacer("#", mark, "@", mark, "&", mark).Replace(formOf(cell))
}

// macFormOf starts with 02, which marks an address that no maker gives out.
func macFormOf(cell string) string { return "02" + hexFormOf(cell)[2:] }

// commonestForm returns the commonest form of the values that pass a test, or the
// fallback if none does. Ties go to the one that is met first.
func (v values) commonestForm(holds func(string) bool, formOf func(string) string, fallback string) string {
	counts, best := map[string]int{}, fallback
	for _, cell := range v {
		if holds(cell) {
			form := formOf(cell)
			if counts[form]++; counts[form] > counts[best] {
				best = form
			}
		}
	}
	return best
}

// startWith writes characters over the first digits of a form.
func startWith(form, start string) string {
	return strings.Map(func(r rune) rune {
		if r == anyDigit && start != "" {
			r, start = rune(start[0]), start[1:]
		}
		return r
	}, form)
}

// fictionalPhones has the ranges that regulators keep for films and books, by
// country code. North America's is 555-0100 to 555-0199 in every area.
var fictionalPhones = []struct{ country, start string }{
	{"1", "%##55501"}, {"33", "63998"}, {"44", "7700900"}, {"49", "3023125"}, {"61", "25550"},
}

// phoneFormOf moves a number into a range that reaches no one.
func phoneFormOf(cell string) string {
	cell = strings.Replace(withoutExtension(whole(cell)), "(0)", "", 1)
	form, digits := formOf(cell), digitsOf(cell)
	switch {
	case cell[0] == '+' || len(digits) == 11 && digits[0] == '1':
		for _, f := range fictionalPhones {
			if strings.HasPrefix(digits, f.country) && len(digits) >= len(f.country)+len(f.start)+2 {
				return startWith(form, f.country+f.start)
			}
		}
		return "+999 " + strings.Repeat("#", len(digits)-3) // a code that no country has
	case len(digits) == 10 && digits[0] != '0':
		return startWith(form, "%##55501")
	case len(digits) == 7:
		return startWith(form, "55501")
	case len(digits) == 11 && strings.HasPrefix(digits, "07"):
		return startWith(form, "07700900")
	}
	return startWith(form, "000")
}

// cardFormOf uses the prefix that payment systems keep for tests. A masked number stays masked.
func cardFormOf(cell string) string {
	form := formOf(strings.NewReplacer("X", "*", "x", "*").Replace(cell))
	if strings.Contains(form, "*") {
		return form
	}
	return startWith(form, "400000")
}

// codeFormOf gives an IBAN a bank code of zeros or Zs, and a social security number the unused area 000.
func codeFormOf(cell string) string {
	form := formOf(cell)
	switch {
	case uuidShape.MatchString(cell):
		return uuidForm
	case isHex(cell):
		return hexFormOf(cell)
	case ibanShape.MatchString(cell):
		const bankEnd = 10
		return cell[:2] + "00" + strings.NewReplacer("#", "0", "@", "Z").Replace(form[4:bankEnd]) + form[bankEnd:]
	case ssnShape.MatchString(cell):
		return startWith(form, "000")
	case cell[0] > '0' && cell[0] <= '9':
		return startWith(form, "%")
	}
	return form
}
