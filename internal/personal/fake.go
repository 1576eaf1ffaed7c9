package personal

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brianvoe/gofakeit/v7/data"

	"github.com/impugen/impugen/internal/random"
)

// A Faker makes the fakes of one column.
type Faker struct {
	Kind Kind `json:"kind"`
	// Form spells a phone, card or account number.
	Form string `json:"form,omitempty"`
	// Comma says that a name starts with the last name, or that an address has a town.
	Comma bool `json:"comma,omitempty"`
	Upper bool `json:"upper,omitempty"`
	Lower bool `json:"lower,omitempty"`
}

// Learn returns a Faker that writes in the commonest form of a column's distinct trimmed cells.
func Learn(kind Kind, distinct []string) *Faker {
	f, v := &Faker{Kind: kind}, probe(distinct)
	switch kind {
	case Phone:
		f.Form = v.commonestForm(fitsPhone, phoneFormOf, "%##-555-01##")
	case Card:
		f.Form = v.commonestForm(fitsCard, cardFormOf, "400000##########")
	case Account:
		f.Form = v.commonestForm(func(cell string) bool { return whole(cell) != "" }, accountFormOf, "%#########")
	default:
		f.Comma = v.atLeast(60, func(cell string) bool { return strings.Contains(cell, ",") })
		f.Upper = v.atLeast(80, func(cell string) bool { return cell == strings.ToUpper(cell) && cell != strings.ToLower(cell) })
		f.Lower = v.atLeast(80, func(cell string) bool { return cell == strings.ToLower(cell) && cell != strings.ToUpper(cell) })
	}
	return f
}

// Check reports whether a Faker from a file is safe to use.
func (f *Faker) Check() error {
	if !slices.Contains(Kinds, f.Kind) || len(f.Form) > maxForm {
		return errors.New("its fakes have no form")
	}
	return nil
}

// IsInteger reports whether every fake is a whole number that an int64 holds digit for digit.
func (f *Faker) IsInteger() bool {
	return f.Form != "" && len(f.Form) <= 18 && strings.Trim(f.Form, "0123456789#%") == "" && f.Form[0] != '0' && f.Form[0] != anyDigit
}

var (
	// RFC 2606 reserves these domains.
	domains = []string{"example.com", "example.net", "example.org"}
	streets = data.Address["street_name"]
	towns   = data.Address["street_suffix"]
)

// Fake returns the fake of a row. Fakers with one seed speak of one person in a
// row. Emails never repeat, and numbers do not until their form is used up.
func (f *Faker) Fake(seed, row uint64) string {
	if f.Form != "" {
		return f.number(seed, row)
	}
	key := random.Key(seed, row)
	pick := func(part uint64, words []string) string { return words[random.Key(key, part)%uint64(len(words))] }
	text, last := pick(0, givenNames), pick(1, familyNames)
	switch {
	case f.Kind == Email:
		text = strings.ToLower(text+"."+last) + strconv.FormatUint(row+1, 10) + "@" + pick(2, domains)
	case f.Kind == Address:
		text = strconv.FormatUint(1+key%9999, 10) + " " + pick(3, familyNames) + " " + pick(4, streets)
		if f.Comma {
			text += ", " + pick(5, givenNames) + pick(6, towns)
		}
	case f.Kind == LastName:
		text = last
	case f.Kind == Name && f.Comma:
		text = last + ", " + text
	case f.Kind == Name:
		text += " " + last
	}
	if f.Upper {
		return strings.ToUpper(text)
	} else if f.Lower {
		return strings.ToLower(text)
	}
	return text
}

// spell writes a shuffled row number into the marks of a form, from the left. Marks past 62 bits of it are random.
func spell(form string, seed, row uint64) string {
	code, capacity, counted := []byte(form), uint64(1), 0
	for ; counted < len(code) && capacity < 1<<57; counted++ {
		capacity *= uint64(max(len(alphabets[code[counted]]), 1))
	}
	n := random.Shuffle(row%capacity, capacity, seed)
	for i, mark := range code {
		if i >= counted {
			n = random.Key(seed, row, uint64(i))
		}
		if size := uint64(len(alphabets[mark])); size > 0 {
			code[i], n = alphabets[mark][n%size], n/size
		}
	}
	return string(code)
}

// number fills in the form, and any check digits that its kind has.
func (f *Faker) number(seed, row uint64) string {
	if body, ok := strings.CutSuffix(f.Form, "#"); ok && f.Kind == Card && !strings.Contains(body, "*") {
		code := spell(body, seed, row)
		return code + strconv.Itoa((10-luhnSum(digitsOf(code)+"0"))%10)
	}
	code := spell(f.Form, seed, row)
	if len(code) > 4 && f.Form[2:4] == "00" && ibanShape.MatchString(code) {
		return fmt.Sprintf("%s%02d%s", code[:2], 98-ibanRemainder(code), code[4:])
	}
	return code
}
