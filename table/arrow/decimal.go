package arrow

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

const maxDigits = 38

var errInexact = errors.New("the value would change")

var declaredDigits = regexp.MustCompile(`\((\d{1,2}), ?(\d{1,2})\)$`)

// declaredDecimal returns nil unless a database's type declares its digits.
func declaredDecimal(native string) arrow.DataType {
	digits := declaredDigits.FindStringSubmatch(native)
	if digits == nil {
		return nil
	}
	precision, _ := strconv.Atoi(digits[1])
	scale, _ := strconv.Atoi(digits[2])
	if precision == 0 || precision > maxDigits || scale > precision {
		return nil
	}
	return &arrow.Decimal128Type{Precision: int32(precision), Scale: int32(scale)}
}

// fractionType returns the first of float, decimal and text that holds every cell.
func fractionType(batch *table.Table, j int) arrow.DataType {
	if !typed.Precise(batch, j) {
		return arrow.PrimitiveTypes.Float64
	}
	cells, needs := typed.Values(batch, j), batch.Columns[j].Needs
	t := &arrow.Decimal128Type{Precision: maxDigits, Scale: int32(needs.Places)}
	for _, cell := range cells {
		mantissa, exponent, _ := strings.Cut(strings.ToLower(cell), "e")
		_, fraction, _ := strings.Cut(mantissa, ".")
		shift, _ := strconv.Atoi(exponent)
		t.Scale = max(t.Scale, int32(min(max(0, len(fraction)-shift), maxDigits)))
	}
	if needs.Digits-needs.Places+int(t.Scale) > maxDigits {
		return arrow.BinaryTypes.String
	}
	for _, cell := range cells {
		if _, err := parseDecimal(cell, t); err != nil {
			return arrow.BinaryTypes.String
		}
	}
	return t
}

// parseDecimal refuses what the library would round.
func parseDecimal(cell string, t arrow.DecimalType) (n decimal128.Num, err error) {
	value, ok := new(big.Rat).SetString(cell)
	shift, known := new(big.Rat).SetString("1e" + strconv.Itoa(int(t.GetScale())))
	if !ok || !known || !value.Mul(value, shift).IsInt() || value.Num().BitLen() > 127 {
		return n, errInexact
	}
	if n = decimal128.FromBigInt(value.Num()); !n.FitsInPrecision(t.GetPrecision()) {
		return n, errInexact
	}
	return n, nil
}
