// Package personal recognises values that point at people, and makes fakes to stand in their
// place. A fake keeps the form of a column's values, and none of them. Package protect decides
// which columns get fakes.
package personal

import "strings"

// Kind is a kind of value that can be faked.
type Kind string

// The kinds of personal field. An Account is any number or code that is issued to a person.
const (
	Email     Kind = "email"
	Phone     Kind = "phone"
	Name      Kind = "name"
	FirstName Kind = "first_name"
	LastName  Kind = "last_name"
	Address   Kind = "address"
	Card      Kind = "card"
	Account   Kind = "account"
	Username  Kind = "username"
	IP        Kind = "ip_address"
	MAC       Kind = "mac_address"
	Postcode  Kind = "postcode"
	Plate     Kind = "plate"
	Device    Kind = "device_id"
	JSON      Kind = "json"
	Date      Kind = "personal_date"
	Number    Kind = "personal_number"
)

// Kinds lists the kinds of personal field, which a schema may declare.
var Kinds = []Kind{Email, Phone, Name, FirstName, LastName, Address, Card, Account, Username, IP, MAC, Postcode, Plate, Device, JSON, Date, Number}

// The forms of other text that gets fakes.
const (
	Key      Kind = "key"
	Label    Kind = "label"
	Sentence Kind = "sentence"
	Link     Kind = "link"
)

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
			spare--
		}
		if spare < 0 {
			return false
		}
	}
	return len(v) > 0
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
