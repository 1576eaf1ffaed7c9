package postgres

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A column is one of the output table's, with the column whose cells go into it.
type column struct {
	typed.Definition
	kind                 table.Type
	family, sourceFamily string
	places               int  // the decimals that a number or a second keeps
	sameType             bool // the cells came from a column of this very type
}

func newColumn(defined typed.Definition, kind table.Type, source table.Column, moneyPlaces int) column {
	c := column{Definition: defined, kind: kind, family: family(defined.Type), sourceFamily: familyOf(source), places: math.MaxInt}
	c.sameType = source.Native == nativePrefix+defined.Type
	size := modifier.FindStringSubmatch(defined.Type)
	switch {
	case c.family == "money":
		c.places = moneyPlaces
	case size != nil && c.family == "numeric":
		c.places, _ = strconv.Atoi(cmp.Or(size[2], "0"))
	case size != nil && (kind == table.Time || kind == table.Timestamp):
		c.places, _ = strconv.Atoi(size[1])
	}
	return c
}

// text returns what the server is sent for a cell, unless that is a null.
func (c *column) text(batch *table.Table, i, j int) (text string, null bool, err error) {
	filled := batch.Filled(i, j)
	if from, prepended := typed.OriginOf[origin](batch); from != nil && !filled {
		text, ok := from.verbatim[[2]int{i, j - prepended}]
		if ok && (c.family == c.sourceFamily || text == "" && c.kind == table.Text) {
			return text, false, nil
		}
	}
	cell, err := typed.Stored(batch.Columns[j], batch.Rows[i][j], c.kind == table.Text)
	switch {
	case err != nil:
		return "", false, err
	case cell == "":
		return c.gap()
	case !filled && !c.sameType && c.changes(cell):
		return "", false, typed.Misfit(cell, c.Type)
	}
	return c.respell(cell), false, nil
}

// gap is a null, or else the value that reads as a gap.
func (c *column) gap() (text string, null bool, err error) {
	switch {
	case c.NotNull && c.kind == table.Text:
		return "", false, nil
	case c.NotNull && c.sameType && (c.kind == table.Float || c.family == "numeric"):
		return "NaN", false, nil
	}
	return "", true, nil
}

// changes reports whether the server would round a cell, or drop a part of it, without a word.
func (c *column) changes(cell string) bool {
	switch c.kind {
	case table.Float:
		return numeral.FloatRounds(cell, 64) || c.family == "real" && numeral.FloatRounds(cell, 32)
	case table.Decimal:
		digits, power := numeral.Digits(cell)
		return strings.ContainsAny(cell, "123456789") && len(digits)-power > c.places
	case table.Date, table.Time, table.Timestamp:
		return c.changesTime(cell)
	}
	return false
}

func (c *column) changesTime(cell string) bool {
	t, zoned, err := typed.ParseTime(cell)
	switch {
	case err != nil:
		return false // the server has the last word on other spellings
	case zoned && c.family != "timestamp with time zone":
		return true
	case c.kind == table.Date:
		return !t.Equal(t.Truncate(24 * time.Hour))
	case c.kind == table.Time && t.Format(typed.DateLayout) != "1970-01-01":
		return true
	}
	return c.places != math.MaxInt && t.Nanosecond()%int(math.Pow10(9-c.places)) != 0
}

// respell undoes spell, where the server does not take the table's spelling.
func (c *column) respell(cell string) string {
	switch {
	case c.kind == table.Integer:
		return typed.Plain(cell)
	case c.family == "bytea":
		if value, err := base64.StdEncoding.DecodeString(cell); err == nil {
			return `\x` + hex.EncodeToString(value)
		}
	case c.family == "interval":
		if x, err := strconv.ParseFloat(cell, 64); err == nil && math.Abs(x) < 1e18 {
			days := int64(x) / secondsInDay
			seconds, _ := new(big.Rat).SetString(cell)
			seconds.Sub(seconds, big.NewRat(days*secondsInDay, 1))
			return fmt.Sprintf("%d days %s seconds", days, seconds.FloatString(6))
		}
	}
	return cell
}
