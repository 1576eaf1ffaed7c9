package personal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/brianvoe/gofakeit/v7/data"

	"github.com/impugen/impugen/internal/random"
)

// A Faker makes the fakes of one column of text.
type Faker struct {
	Kind Kind `json:"kind"`
	// Form spells a number or a code. Of IP addresses it is their network, and of counted keys their prefix.
	Form string `json:"form,omitempty"`
	// First is the number of the first counted key, and Length the fewest digits in one, or a remark's usual bytes.
	First  uint64 `json:"first,omitempty,string"`
	Length int    `json:"length,omitempty"`
	// Comma says that a name starts with the last name, or that an address has a town.
	Comma bool `json:"comma,omitempty"`
	Upper bool `json:"upper,omitempty"`
	Lower bool `json:"lower,omitempty"`
}

// An Identity says whose fake to make. Fakers that get one Seed and Person speak of one person.
type Identity struct {
	Seed, Person uint64
	// Serial numbers a column's values, of which a person may have several.
	Serial uint64
	// HasSex says that the table has a column of sexes. A name then suits both unless Sex is known.
	Sex    Sex
	HasSex bool
}

// maxRemark bounds the length of an invented remark.
const maxRemark = 400

// Learn returns a Faker that writes in the commonest form of a column's distinct trimmed cells.
func Learn(kind Kind, distinct []string) Faker {
	f, v := Faker{Kind: kind}, probe(distinct)
	switch kind {
	case Phone:
		f.Form = avoiding(v.commonestForm(fitsPhone, phoneFormOf, "%##-555-01##"), distinct)
	case Card:
		f.Form = avoiding(v.commonestForm(fitsCard, cardFormOf, "400000##########"), distinct)
	case MAC:
		f.Form = v.commonestForm(isMAC, macFormOf, "02:~~:~~:~~:~~:~~")
	case IP:
		f.Form = unusedNetwork(distinct)
	case Account, Postcode, Plate, Device, Key:
		f.learnCodes(distinct)
	case Sentence:
		f.Length = min(v.medianLength()/10*10, maxRemark)
	default:
		f.Comma = v.atLeast(60, func(cell string) bool { return strings.Contains(cell, ",") })
		f.Upper = v.atLeast(80, func(cell string) bool { return cell == strings.ToUpper(cell) && cell != strings.ToLower(cell) })
		f.Lower = v.atLeast(80, func(cell string) bool { return cell == strings.ToLower(cell) && cell != strings.ToUpper(cell) })
	}
	return f
}

func (v values) medianLength() int {
	lengths := []int{0}
	for _, cell := range v {
		lengths = append(lengths, len(cell))
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

// reservedNetworks reach no one: RFC 2544 keeps the first for benchmarks, and RFC 1112 the others for future use.
var reservedNetworks = []string{"198.18.0.0/15", "240.0.0.0/8", "241.0.0.0/8", "242.0.0.0/8"}

// documentationNetwork, of RFC 3849, is too large for a fake to meet a real address.
const documentationNetwork = "2001:db8::/32"

func unusedNetwork(distinct []string) string {
	if probe(distinct).atLeast(50, func(cell string) bool { return strings.Count(cell, ":") > 1 }) {
		return documentationNetwork
	}
	used := func(network string) bool {
		prefix := netip.MustParsePrefix(network)
		return slices.ContainsFunc(distinct, func(cell string) bool {
			address, _ := parseIP(cell)
			return prefix.Contains(address)
		})
	}
	unused := slices.IndexFunc(reservedNetworks, func(network string) bool { return !used(network) })
	return reservedNetworks[max(unused, 0)]
}

// Check reports whether a Faker from a file is safe to use.
func (f *Faker) Check() error {
	known := slices.Contains(Kinds, f.Kind) || slices.Contains([]Kind{Key, Label, Sentence, Link}, f.Kind)
	strayNetwork := f.Kind == IP && f.Form != documentationNetwork && !slices.Contains(reservedNetworks, f.Form)
	if !known || strayNetwork || len(f.Form) > maxForm || f.Length < 0 || f.Length > maxRemark {
		return errors.New("its fakes have no form")
	}
	return nil
}

// IsInteger reports whether every fake is a whole number that an int64 holds digit for digit.
func (f *Faker) IsInteger() bool {
	if f.First > 0 {
		return f.Form == "" && len(strconv.FormatUint(f.First, 10)) >= f.Length
	}
	return f.Form != "" && len(f.Form) <= 18 && strings.Trim(f.Form, "0123456789#%") == "" && f.Form[0] != '0' && f.Form[0] != anyDigit
}

// IsUUID reports whether every fake is one.
func (f *Faker) IsUUID() bool { return f.Form == uuidForm }

// RFC 2606 reserves these domains.
var domains = []string{"example.com", "example.net", "example.org"}

// Fake returns the fake of an identity. Those of different serials differ, as far as their form allows.
func (f *Faker) Fake(who Identity) string {
	seed := random.Key(who.Seed, uint64(len(f.Kind)), uint64(f.Kind[0]))
	switch {
	case f.Kind == IP:
		return hostAddress(netip.MustParsePrefix(f.Form), seed, who.Serial)
	case f.First > 0:
		return fmt.Sprintf("%s%0*d", f.Form, f.Length, f.First+who.Serial)
	case f.Form != "":
		return f.code(seed, who.Serial)
	case f.Upper:
		return strings.ToUpper(f.words(who))
	case f.Lower:
		return strings.ToLower(f.words(who))
	}
	return f.words(who)
}

func (f *Faker) words(who Identity) string {
	given, family := who.names()
	handle := strings.ToLower(given+"."+family) + strconv.FormatUint(who.Serial+1, 10)
	p := picker(random.Key(who.Seed, who.Serial))
	switch f.Kind {
	case FirstName:
		return given
	case LastName:
		return family
	case Username:
		return handle
	case Email:
		return handle + "@" + p.pick(0, domains)
	case Link:
		return "https://" + p.pick(0, domains) + "/" + handle
	case Sentence:
		return p.remark(f.Length)
	case Label:
		return family + p.pick(0, data.Address["street_suffix"])
	case Address:
		street := fmt.Sprint(1+uint64(p)%9999, " ", p.place(1), " ", p.pick(2, data.Address["street_name"]))
		if f.Comma {
			return street + ", " + p.town()
		}
		return street
	}
	if f.Comma {
		return family + ", " + given
	}
	return given + " " + family
}

// hostAddress shuffles a serial into the last bits of a network.
func hostAddress(network netip.Prefix, seed, serial uint64) string {
	hosts := uint64(1) << min(network.Addr().BitLen()-network.Bits(), 62)
	host := binary.BigEndian.AppendUint64(nil, random.Shuffle(serial%hosts, hosts, seed))
	bytes := network.Addr().AsSlice()
	for i := 1; i <= min(len(bytes), len(host)); i++ {
		bytes[len(bytes)-i] |= host[len(host)-i]
	}
	address, _ := netip.AddrFromSlice(bytes)
	return address.String()
}
