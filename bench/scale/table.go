//go:build unix

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"time"
)

const gapRate = 0.05

// writeTable writes a seeded CSV: an identifier, then columns of five kinds that share two hidden factors.
func writeTable(name string, rows, columns int) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	out, r := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	line := []byte("id")
	for j := 1; j < columns; j++ {
		line = fmt.Appendf(line, ",c%d", j)
	}
	for i := 0; i <= rows && err == nil; i++ {
		_, err = out.Write(append(line, '\n'))
		line = appendRow(line[:0], i+1, columns, r)
	}
	return cmp.Or(err, out.Flush(), file.Close())
}

func appendRow(line []byte, id, columns int, r *rand.Rand) []byte {
	line = strconv.AppendInt(line, int64(id), 10)
	a, b := r.NormFloat64(), r.NormFloat64()
	for j := 1; j < columns; j++ {
		if line = append(line, ','); r.Float64() >= gapRate {
			sin, cos := math.Sincos(float64(j))
			line = appendCell(line, j, a*sin+b*cos+0.5*r.NormFloat64())
		}
	}
	return line
}

func appendCell(line []byte, column int, x float64) []byte {
	switch column % 5 {
	case 0:
		return strconv.AppendBool(line, x > 0)
	case 1:
		return strconv.AppendFloat(line, 100*math.Exp(x), 'f', 2, 64)
	case 2:
		return strconv.AppendInt(line, int64(50+8*x), 10)
	case 3:
		return append(line, []string{"north", "east", "south", "west"}[min(int(2*math.Abs(x)), 3)]...)
	}
	return time.Date(2024, 1, int(200*x), 0, 0, 0, 0, time.UTC).AppendFormat(line, time.DateOnly)
}
