package personal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/random"
)

// learnCodes finds a counter or a form whose codes are none of the column's.
func (f *Faker) learnCodes(distinct []string) {
	v := probe(distinct)
	if f.Kind == Key && areCounted(distinct) {
		f.learnCounter(distinct)
		return
	}
	f.Form = v.commonestForm(func(cell string) bool { return whole(cell) != "" }, codeFormOf, "%#########")
	if prefix := sharedPrefix(distinct); len(prefix) < len(f.Form) {
		f.Form = prefix + f.Form[len(prefix):]
	}
	f.Form = avoiding(f.Form, distinct)
}

// cutCount splits C-0042 into C- and 0042.
func cutCount(cell string) (prefix, digits string) {
	cell = whole(cell)
	prefix = strings.TrimRight(cell, alphabets[anyDigit])
	return prefix, cell[len(prefix):]
}

// fewestToShare is how many different codes must have a prefix before it is no part of one.
const fewestToShare = 5

// areCounted reports whether codes differ only in the number at their end.
func areCounted(distinct []string) bool {
	const mostDigits = 17 // so that an int64 holds the next power of ten, and more
	if len(distinct) < fewestToShare {
		return false
	}
	first, _ := cutCount(distinct[0])
	return len(first) <= maxForm && !slices.ContainsFunc(distinct, func(cell string) bool {
		prefix, digits := cutCount(cell)
		return prefix != first || digits == "" || len(digits) > mostDigits
	})
}

// learnCounter starts at the next power of ten, which tells nothing of the highest real number.
func (f *Faker) learnCounter(distinct []string) {
	f.First, f.Length = 1, math.MaxInt
	for _, cell := range distinct {
		prefix, digits := cutCount(cell)
		number, _ := strconv.ParseUint(digits, 10, 64)
		for f.First <= number {
			f.First *= 10
		}
		f.Form, f.Length = prefix, min(f.Length, len(digits))
	}
}

// sharedPrefix returns the plain characters that every code starts with, such as DEV-.
func sharedPrefix(distinct []string) string {
	if len(distinct) < fewestToShare {
		return ""
	}
	length := 0
	for ; length < len(distinct[0]); length++ {
		c := distinct[0][length]
		differs := func(cell string) bool { return length >= len(cell) || cell[length] != c }
		if c > 'z' || alphabets[c] != "" || c >= '0' && c <= '9' || slices.ContainsFunc(distinct, differs) {
			break
		}
	}
	return distinct[0][:length]
}

// avoiding fixes the first marks of a form to characters that no real code starts with,
// unless the form has so many codes that chance will not meet a real one.
func avoiding(form string, distinct []string) string {
	real := slices.DeleteFunc(slices.Clone(distinct), func(cell string) bool { return !matches(form, whole(cell)) })
	for len(real) > 0 && capacityOf(form) < 1e9*float64(len(real)) {
		at := strings.IndexFunc(form, func(r rune) bool { return alphabets[byte(r)] != "" })
		if at < 0 { // every code is taken, so fakes are longer
			return strings.Map(markOf, form) + "##"
		}
		var uses [256]int
		for _, cell := range real {
			uses[cell[at]]++
		}
		least := slices.MinFunc([]byte(alphabets[form[at]]), func(a, b byte) int { return uses[a] - uses[b] })
		form = form[:at] + string(least) + form[at+1:]
		real = slices.DeleteFunc(real, func(cell string) bool { return cell[at] != least })
	}
	return form
}

func matches(form, code string) bool {
	if len(form) != len(code) {
		return false
	}
	for i := range len(form) {
		if form[i] != code[i] && strings.IndexByte(alphabets[form[i]], code[i]) < 0 {
			return false
		}
	}
	return true
}

func capacityOf(form string) float64 {
	capacity := 1.0
	for i := range len(form) {
		capacity *= float64(max(len(alphabets[form[i]]), 1))
	}
	return capacity
}

// spell writes a shuffled serial into the marks of a form, from the left. Marks past 62 bits of it are random.
// It also returns how often the form has been used up.
func spell(form string, seed, serial uint64) (text string, laps uint64) {
	code, capacity, counted := []byte(form), uint64(1), 0
	for ; counted < len(code) && capacity < 1<<57; counted++ {
		capacity *= uint64(max(len(alphabets[code[counted]]), 1))
	}
	n := random.Shuffle(serial%capacity, capacity, seed)
	for i, mark := range code {
		if i >= counted {
			n = random.Key(seed, serial, uint64(i))
		}
		if size := uint64(len(alphabets[mark])); size > 0 {
			code[i], n = alphabets[mark][n%size], n/size
		}
	}
	return string(code), serial / capacity
}

// code fills in the form, and any check digits that its kind has. A key grows longer sooner than repeat.
func (f *Faker) code(seed, serial uint64) string {
	const imeiLength = 15
	hasLuhnDigit := f.Kind == Card && !strings.Contains(f.Form, "*") || f.Kind == Device && len(f.Form) == imeiLength && strings.Trim(f.Form, "0123456789#%") == ""
	if body, ok := strings.CutSuffix(f.Form, "#"); ok && hasLuhnDigit {
		code, _ := spell(body, seed, serial)
		return code + strconv.Itoa((10-luhnSum(digitsOf(code)+"0"))%10)
	}
	code, laps := spell(f.Form, seed, serial)
	switch {
	case len(code) > 4 && f.Form[2:4] == "00" && ibanShape.MatchString(code):
		return fmt.Sprintf("%s%02d%s", code[:2], 98-ibanRemainder(code), code[4:])
	case f.Kind == Key && laps > 0:
		return code + strconv.FormatUint(laps, 10)
	}
	return code
}
