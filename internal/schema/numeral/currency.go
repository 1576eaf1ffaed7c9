package numeral

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const currencyWords = " USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF BRL MXN ZAR kr kr. Fr. Rs Rs. Rp zł Kč "

// isCurrency reports whether s may stand before a number. Other letters there make a code.
func isCurrency(s string) bool {
	if s == "" || s == "%" {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(s)
	if unicode.Is(unicode.Sc, last) {
		return utf8.RuneCountInString(s) <= 3 && isUnit(s)
	}
	return len(s) <= 3 && strings.Contains(currencyWords, " "+s+" ")
}

// symbols has the sign that each currency's code or abbreviation is also written with.
var symbols = map[string]string{
	"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "MXN": "$", "US$": "$", "BRL": "R$", "EUR": "€", "GBP": "£", "CHF": "Fr.",
	"JPY": "¥", "CNY": "¥", "INR": "₹", "Rs": "₹", "Rs.": "₹", "SEK": "kr", "NOK": "kr", "DKK": "kr", "kr.": "kr",
	"PLN": "zł", "CZK": "Kč", "HUF": "Ft", "ZAR": "R", "IDR": "Rp",
}

// SameUnit reports whether two units can be spellings of one, as € and EUR are.
func SameUnit(a, b string) bool {
	return a == b || a != "" && b != "" && (symbols[a] == b || symbols[b] == a)
}
