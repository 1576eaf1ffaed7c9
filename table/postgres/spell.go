package postgres

import (
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/impugen/impugen/table/internal/typed"
)

const secondsInDay = 24 * 60 * 60

// spell turns the server's text into the table's.
func spell(text, family string, moneyPlaces int) string {
	switch family {
	case "boolean":
		if text == "t" {
			return "true"
		}
		return "false"
	case "real", "double precision", "numeric":
		if text == "NaN" {
			return ""
		}
	case "timestamp without time zone":
		if !strings.HasSuffix(text, " BC") {
			return strings.Replace(text, " ", "T", 1)
		}
	case "timestamp with time zone":
		return spellInstant(text)
	case "money":
		return spellMoney(text, moneyPlaces)
	case "interval":
		return spellSeconds(text)
	case "bytea":
		value, _ := hex.DecodeString(strings.TrimPrefix(text, `\x`))
		return base64.StdEncoding.EncodeToString(value)
	}
	return text
}

// spellInstant keeps the offset of the session's time zone, which the server gives as briefly as it can.
func spellInstant(text string) string {
	const clock = "2006-01-02 " + typed.TimeLayout
	for _, offset := range []string{"-07", "-07:00"} {
		if instant, err := time.Parse(clock+offset, text); err == nil {
			return instant.Format(time.RFC3339Nano)
		}
	}
	// An old local mean time has seconds in its offset, which RFC 3339 cannot spell.
	if instant, err := time.Parse(clock+"-07:00:00", text); err == nil {
		return instant.UTC().Format(time.RFC3339Nano)
	}
	return text
}

// spellMoney goes by the digits alone, since the symbol and the separators follow the server's locale.
func spellMoney(text string, places int) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
	units, _ := new(big.Int).SetString("0"+digits, 10)
	if strings.ContainsAny(text, "-(") {
		units.Neg(units)
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
	return new(big.Rat).SetFrac(units, unit).FloatString(places)
}

// spellSeconds gives an interval's length. One with months has none, and stays as it is.
func spellSeconds(text string) string {
	var value pgtype.Interval
	if err := value.Scan(text); err != nil || value.Months != 0 {
		return text
	}
	seconds := big.NewRat(value.Microseconds, 1e6)
	seconds.Add(seconds, big.NewRat(int64(value.Days)*secondsInDay, 1))
	return typed.Plain(seconds.FloatString(6))
}
