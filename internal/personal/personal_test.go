package personal

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func numbered(format string, start int) (cells []string) {
	for i := range 40 {
		cells = append(cells, fmt.Sprintf(format, start+7*i))
	}
	return cells
}

func list(cells string) []string { return strings.Split(cells, "|") }

var (
	// The test numbers that payment systems publish, and the IBAN registry's examples.
	cards = list("4111 1111 1111 1111|5555 5555 5555 4444|4012 8888 8888 1881|6011 1111 1111 1117|5105 1051 0510 5100")
	ibans = list("DE89 3704 0044 0532 0130 00|GB29 NWBK 6016 1331 9268 19|FR14 2004 1010 0505 0001 3M02 606")
	names = list("Mary Okafor|James Lindqvist|Linda Tanaka|Robert Nowak|Susan Haddad|David Moreau|Xiulan Zhou|Karen O'Neil")
)

func TestValuesDecideAndAHeaderOnlySupports(t *testing.T) {
	for _, c := range []struct {
		header string
		cells  []string
		want   Kind
	}{
		{"x", numbered("user%d@corp.test", 1), Email},
		{"x", list("Jo Ng <jo@corp.test>|unknown"), Email},
		{"x", append(numbered("(212) 867-%d", 1000)[:20], numbered("u%d@corp.test", 1)[:19]...), Email},
		{"x", numbered("(212) 867-%d", 1000), Phone},
		{"x", numbered("212.867.%d x12", 1000), Phone},
		{"x", numbered("+91 98765 %d", 10000), Phone},
		{"x", numbered("020 7946 %d", 1000), Phone},
		{"HomePhoneNumber", numbered("212867%d.0", 1000), Phone},
		{"x", cards, Card},
		{"card_no", numbered("****-****-****-%d", 1000), Card},
		{"x", ibans, Account},
		{"x", numbered("219-09-%d", 1000), Account},
		{"Account No.", numbered("0031%d", 1000), Account},
		{"x", numbered("%d West Elm St., Springfield", 1), Address},
		{"x", numbered("Lindenstraße %d", 1), Address},
		{"address_line_1", numbered("Plot %d Kololo", 1), Address},
		{"x", names, Name},
		{"x", list("Zhou, Mr. Wei|Okafor, Mrs. Ngozi|Nowak, Miss. Zofia|Haddad, Dr. Samir|Sato, Ms. Yui|Diaz, Mr. Iker"), Name},
		{"sales_rep", names[:3], Name},
		{"Full Name", list("王伟|李娜"), Name},
		{"first_name", list("Ngozi|Yui|Iker"), FirstName},
		{"Surname", list("Okafor|van der Berg"), LastName},
		{"x", givenNames[:30], FirstName},
		{"x", familyNames[100:130], LastName},

		{"email", list("opened|bounced|clicked"), ""},
		{"phone", list("iPhone 15|Pixel 8"), ""},
		{"phone", numbered("%d.25", 1000000), ""},
		{"phone_minutes", numbered("%d", 1000000), ""},
		{"hotel", numbered("%d", 1000000), ""},
		{"x", numbered("212867%d", 1000), ""},
		{"x", numbered("411111111111%d", 1000), ""},
		{"x", numbered("0002-3227-%d", 10), ""},
		{"x", numbered("+%d.5", 1000000000), ""},
		{"x", numbered("logo%d@2x.png", 1), ""},
		{"account", numbered("%d", 400100), ""},
		{"address", list("home|work"), ""},
		{"x", list("4 wheel drive|2 wheel drive"), ""},
		{"name", list("Blue Widget|Steel Bolt|Garden Hose|Desk Lamp"), ""},
		{"model", list("Mercedes Sprinter|Mercedes Vito|Mercedes Citan"), ""},
		{"city", list("Austin|Charlotte|Dallas|Houston|Denver|Boston|Seattle|Chicago|Miami|Portland|Atlanta"), ""},
		{"month", list("January|February|March|April|May|June|July|August|September|October|November|December"), ""},
	} {
		if got, why := Detect(c.header, c.cells); got != c.want {
			t.Errorf("%s, such as %q, is %q (%s), want %q", c.header, c.cells[0], got, why, c.want)
		}
	}
}

func TestFakesKeepTheFormAndReachNoOne(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		cells  []string
		want   string
		unique bool
	}{
		{Email, list("jo@corp.test"), `[a-z]+\.[a-z]+\d+@example\.(com|net|org)`, true},
		{Phone, list("(212) 867-5309"), `\([2-9]\d\d\) 555-01\d\d`, true},
		{Phone, list("+1 212 867 5309"), `\+1 [2-9]\d\d 555 01\d\d`, true},
		{Phone, list("+44 7911 123456"), `\+44 7700 900\d{3}`, true},
		{Phone, list("+91 98765 43210"), `\+999 \d{9}`, true},
		{Phone, list("020 7946 1234"), `000 \d{4} \d{4}`, true},
		{Phone, list("none"), `[2-9]\d\d-555-01\d\d`, true},
		{Card, cards, `4000 00\d\d \d{4} \d{4}`, true},
		{Card, list("XXXX-XXXX-XXXX-1234"), `\*{4}-\*{4}-\*{4}-\d{4}`, true},
		{Account, ibans[1:2], `GB\d\d ZZZZ \d{4} \d{4} \d{4} \d\d`, true},
		{Account, list("219-09-9999"), `000-\d\d-\d{4}`, true},
		{Account, list("Ab-1234/é"), `[A-Z][a-z]-\d{4}/[a-z]`, true},
		{Name, list("OKAFOR, MARY"), `[A-Z]+, [A-Z]+`, false},
		{Name, names, `[A-Z][A-Za-z]+ [A-Z][A-Za-z]+`, false},
		{LastName, list("okafor"), `[a-z]+`, false},
		{Address, list("1 Elm St, Springfield"), `\d+ \w+ \w+, \w+`, false},
	} {
		faker, pattern, seen := Learn(c.kind, c.cells), regexp.MustCompile("^"+c.want+"$"), map[string]bool{}
		for row := range uint64(1000) {
			fake := faker.Fake(Identity{Seed: 1, Person: row, Serial: row})
			if !pattern.MatchString(fake) || c.unique && seen[fake] || isCard(c.cells[0]) != isCard(fake) || isIBAN(c.cells[0]) != isIBAN(fake) {
				t.Errorf("row %d of fakes for %q is %q: want a new and valid %s", row, c.cells[0], fake, c.want)
				break
			}
			seen[fake] = true
		}
	}
}

func TestADeclaredColumnGetsTheNearestKind(t *testing.T) {
	for cells, want := range map[string]Kind{"Xiulan Zhou|Ngozi Eze": Name, "Ngozi|Iker": FirstName, "Plot 7 Kololo": Address, "zx81|k9": Account, "a@b.cd": Email} {
		if got := NearestField("x", list(cells)); got != want {
			t.Errorf("%s is %s, want %s", cells, got, want)
		}
	}
}

func FuzzLearn(f *testing.F) {
	for _, cell := range []string{".0", "+1234567", "(0)1234567", "+(0)123456", "AB00CDEFGHIJKLM", "XXXXXXXXXXXX1", "\xff", strings.Repeat("9", 70)} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, kind := range Kinds {
			if faker := Learn(kind, []string{cell}); faker.Check() != nil || faker.Fake(Identity{Seed: 1, Person: 2, Serial: 2}) == "" {
				t.Errorf("%q as %s gives %+v", cell, kind, faker)
			}
		}
	})
}
