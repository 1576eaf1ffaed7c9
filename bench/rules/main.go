// Rules times the search for rules against a default fit, on tables of 30 and 300 columns.
//
//	go run ./bench/rules
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// block gives ten related cells, with a product, a gap that does not apply, and random gaps.
func block(r *rand.Rand) []string {
	shared := r.NormFloat64()
	z := func() float64 { return 0.7*shared + 0.7*r.NormFloat64() }
	units, price := 1+r.IntN(9), math.Round(100*math.Exp(2+z()))/100
	owns, age := "no", ""
	if z() > 0 {
		owns, age = "yes", fmt.Sprint(r.IntN(30))
	}
	cells := strings.Split(fmt.Sprintf("%d,%.2f,%.2f,%s,%s,%.1f,%.3f,%d,kind %c,%.0f", units, price, float64(units)*price, owns, age,
		50+10*z(), z(), min(max(int(3+z()), 1), 5), 'a'+r.IntN(8), 300*max(z(), 0)), ",")
	if r.IntN(3) == 0 {
		cells[5+r.IntN(5)] = ""
	}
	return cells
}

func seconds(work func() error) float64 {
	start := time.Now()
	if err := work(); err != nil {
		log.Fatal(err)
	}
	return time.Since(start).Seconds()
}

func main() {
	rows := flag.Int("rows", 1000, "the rows of each table")
	limit := flag.Duration("limit", time.Hour, "stop each fit after this long, and so get an upper bound")
	flag.Parse()
	for _, columns := range []int{30, 300} {
		r := rand.New(rand.NewPCG(1, 2))
		data := &table.Table{Rows: make([][]string, *rows)}
		for j := range columns {
			data.Columns = append(data.Columns, table.Column{Name: fmt.Sprint("c", j)})
		}
		for i := range data.Rows {
			for range columns / 10 {
				data.Rows[i] = append(data.Rows[i], block(r)...)
			}
		}
		inspect := func(drop ...string) float64 {
			return seconds(func() error {
				_, err := impugen.Inspect(context.Background(), data.Reader(), impugen.InspectOptions{Columns: impugen.ColumnOptions{DropRules: drop}})
				return err
			})
		}
		search := inspect() - inspect("all")
		ctx, cancel := context.WithTimeout(context.Background(), *limit)
		what := "a fit"
		fit := seconds(func() error {
			_, err := impugen.Fit(ctx, data.Reader(), impugen.FitOptions{})
			if errors.Is(err, context.DeadlineExceeded) {
				what, err = "an unfinished fit", nil
			}
			return err
		})
		cancel()
		fmt.Printf("%d columns: the search takes %.2f s, which is %.1f%% of %s of %.1f s\n", columns, search, 100*search/fit, what, fit)
	}
}
