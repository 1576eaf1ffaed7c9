// Package personal recognises columns that point at people, and makes fakes to
// stand in their place. It keeps the form of a column's values, and none of them.
package personal

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is a kind of personal field.
type Kind string

// The kinds. An Account is any number or code that is issued to a person.
const (
	Email     Kind = "email"
	Phone     Kind = "phone"
	Name      Kind = "name"
	FirstName Kind = "first_name"
	LastName  Kind = "last_name"
	Address   Kind = "address"
	Card      Kind = "card"
	Account   Kind = "account"
)

// Kinds lists them all.
var Kinds = []Kind{Email, Phone, Name, FirstName, LastName, Address, Card, Account}

// values are some of a column's distinct cells, trimmed.
type values []string

// probe takes evenly spaced cells, since a column may be sorted.
func probe(distinct []string) values {
	const most = 300
	count := min(len(distinct), most)
	some := make(values, count)
	for i := range some {
		some[i] = distinct[i*len(distinct)/count]
	}
	return some
}

// atLeast reports whether a test holds for so many percent of the values.
func (v values) atLeast(percent int, holds func(string) bool) bool {
	const longest = 200 // bytes; anything longer is prose
	spare := len(v) * (100 - percent) / 100
	for _, cell := range v {
		if len(cell) > longest || !holds(cell) {
			if spare--; spare < 0 {
				return false
			}
		}
	}
	return len(v) > 0
}

// A header is the words of a column's name, less those at its end that only say "number".
type header []string

var headerWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

func readHeader(name string) (h header) {
	for _, word := range headerWord.FindAllString(name, -1) {
		word = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(word), "number"), "nummer")
		if !slices.Contains([]string{"", "no", "nr", "num", "line"}, word) {
			h = append(h, word)
		}
	}
	return h
}

// endsIn takes a list of words. It matches home_phone and FirstName, but not phone_bill.
func (h header) endsIn(words string) bool {
	for word := range strings.FieldsSeq(words) {
		for n := 1; n <= min(len(h), 2); n++ {
			if strings.Join(h[len(h)-n:], "") == word {
				return true
			}
		}
	}
	return false
}

func digitsOf(cell string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, cell)
}

// whole drops the ".0" that a column with gaps gets from pandas.
func whole(cell string) string { return strings.TrimSuffix(cell, ".0") }
