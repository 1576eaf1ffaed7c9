package personal

import (
	"encoding/json"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// traceDetectors know the values that a person's home, car or computer leaves in a table.
var traceDetectors = []detector{
	{IP, "IP addresses", most(80, isIP), "", nil},
	{MAC, "MAC addresses", most(80, isMAC), "", nil},
	{Postcode, "postcodes", several(5, most(80, postcodeShape.MatchString)), postcodeHeaders, most(80, fitsCode)},
	{Plate, "number plates", nil, "plate licenseplate licenceplate registration vin kennzeichen immatriculation matrícula matricula placa targa kenteken", most(80, fitsCode)},
	{Device, "device identifiers", nil, "device deviceid deviceuuid imei imsi udid idfa gaid advertisingid cookie cookieid fingerprint", most(80, fitsDevice)},
	{Username, "user names", several(5, most(80, atHandle.MatchString)), "username user login handle nick nickname screenname benutzername логин", most(80, fitsUsername)},
}

const postcodeHeaders = "zip zipcode postcode postal postalcode plz postleitzahl pincode cep codepostal códigopostal codigopostal kodpocztowy индекс 邮编 郵便番号"

// DetectTrace is like Detect, for the kinds that a fill may be worth having for, such as postcodes.
func DetectTrace(name string, distinct []string) (kind Kind, why string) {
	if readHeader(name).has("version release build firmware") { // 1.2.0.4 is no address
		return "", ""
	}
	return detect(traceDetectors, name, distinct)
}

var (
	// British, Canadian and Dutch forms, and ZIP+4.
	postcodeShape = regexp.MustCompile(`^([A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} [A-Z]{2}|\d{5}-\d{4})$`)
	atHandle      = regexp.MustCompile(`^@[\pL\d_.]{3,}$`)
	handleShape   = regexp.MustCompile(`^@?[\pL\pM\d_.-]+$`)
	letterRun     = regexp.MustCompile(`[\p{Ll}\p{Lo}]{3}`)
	uuidShape     = regexp.MustCompile(`^(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	hexShape      = regexp.MustCompile(`^(?i)[\da-f]{12,}$`)
	linkShape     = regexp.MustCompile(`^(\w+://|www\.)\S+$`)
)

func parseIP(cell string) (netip.Addr, bool) {
	if prefix, err := netip.ParsePrefix(cell); err == nil {
		return prefix.Addr(), true
	}
	if withPort, err := netip.ParseAddrPort(cell); err == nil {
		return withPort.Addr(), true
	}
	address, err := netip.ParseAddr(cell)
	return address, err == nil
}

func isIP(cell string) bool {
	_, ok := parseIP(cell)
	return ok
}

func isMAC(cell string) bool {
	address, err := net.ParseMAC(cell)
	return err == nil && len(address) == 6 && strings.ContainsAny(cell, ":-.")
}

// fitsCode matches a short run of capitals and digits, with its punctuation.
func fitsCode(cell string) bool {
	return len(cell) >= 3 && len(cell) <= 24 && digitsOf(cell) != "" && !letterRun.MatchString(cell) && !decimal.MatchString(whole(cell))
}

func fitsDevice(cell string) bool {
	return len(cell) >= 8 && len(digitsOf(cell)) >= 3 && !strings.Contains(cell, " ") && !decimal.MatchString(whole(cell))
}

func isHex(cell string) bool {
	return uuidShape.MatchString(cell) || hexShape.MatchString(cell) && strings.ContainsFunc(cell, unicode.IsLetter)
}

func fitsUsername(cell string) bool {
	return handleShape.MatchString(cell) && letterRun.MatchString(cell) && !isHex(cell) && !isCommonWord(cell)
}

// IsJSON reports whether a trimmed cell is a JSON object or array.
func IsJSON(cell string) bool {
	return (strings.HasPrefix(cell, "{") || strings.HasPrefix(cell, "[")) && json.Valid([]byte(cell))
}

// AreJSON reports whether most of a column's distinct trimmed cells are.
func AreJSON(distinct []string) bool {
	v := probe(distinct)
	others := slices.DeleteFunc(slices.Clone(v), IsJSON)
	return 2*len(others) < len(v)
}
