package numeral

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
