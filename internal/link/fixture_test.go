package link

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/table"
)

// A source is tables in memory, with any definitions.
type source struct {
	table.Tables
	defined map[string]table.Definition
}

func (s source) Catalog() table.Catalog {
	c := s.Tables.Catalog()
	for k, d := range c.Tables {
		c.Tables[k] = s.defined[d.Name]
		c.Tables[k].Name = d.Name
	}
	return c
}

func (s source) add(name, header string, cells ...any) {
	if s.Tables[name] == nil {
		s.Tables[name] = new(table.Table)
		for column := range strings.FieldsSeq(header) {
			s.Tables[name].Columns = append(s.Tables[name].Columns, table.Column{Name: column})
		}
	}
	var row []string
	for _, cell := range cells {
		row = append(row, fmt.Sprint(cell))
	}
	s.Tables[name].Rows = append(s.Tables[name].Rows, row)
}

func newSource() (source, *rand.Rand) {
	return source{table.Tables{}, map[string]table.Definition{}}, rand.New(rand.NewPCG(1, 2))
}

func day(n int) string { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

var (
	firstNames = strings.Fields("Mary Linda Susan Karen Nancy Lisa James John Robert Michael David Richard")
	lastNames  = strings.Fields("Smith Johnson Williams Jones Brown Davis Miller Wilson Moore Taylor Anderson Thomas Jackson White Harris Martin Thompson")
)

// shop declares no keys. Gold customers order more, and dearer products. Each customer's orders have about one weight.
// Only customer 7 has the channel "fax", many times.
func shop(customers int) source {
	s, r := newSource()
	for k, name := range []string{"books", "garden", "music", "toys"} {
		s.add("categories", "id name", k+1, name)
	}
	const products = 80
	for id := range products {
		s.add("products", "product_id category_id price", id+1, id%4+1, fmt.Sprintf("%.2f", 2+float64(id)+r.Float64()))
	}
	order := 0
	for id := 1; id <= customers; id++ {
		gold, first, last, joined, weight := r.IntN(2), firstNames[id%len(firstNames)], lastNames[id%len(lastNames)], r.IntN(300), 50+10*r.NormFloat64()
		email := fmt.Sprintf("%s.%s%d@mail.test", first, last, id)
		s.add("customers", "id first_name last_name email tier joined", id, first, last, email, []string{"basic", "gold"}[gold], day(joined))
		orders, channel := r.IntN(3+5*gold), []string{"web", "shop"}[r.IntN(2)]
		if id == 7 {
			orders, channel = 9, "fax"
		}
		for range orders {
			order++
			total := 0.0
			for line, product := range r.Perm(products / 2)[:1+r.IntN(3)] {
				product, quantity := product+gold*products/2, 1+r.IntN(3)
				price := s.Tables["products"].Rows[product][2]
				total += value(price) * float64(quantity)
				s.add("lines", "order_id line product_id price quantity", order, line+1, product+1, price, quantity)
			}
			s.add("orders", "order_id customer_id contact ship_name placed channel weight total", order, id, email, first+" "+last,
				day(joined+r.IntN(60)), channel, fmt.Sprintf("%.1f", weight+r.NormFloat64()), fmt.Sprintf("%.2f", total))
		}
	}
	return s
}

func value(cell string) float64 {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func options(steps int, columns engine.ColumnOptions) Options {
	return Options{Plan: engine.Plan{Columns: columns, Method: engine.Methods[0], Training: method.Options{Steps: steps, Threads: 1}}}
}

func plan(text string) engine.ColumnOptions { return engine.ColumnOptions{Schema: []byte(text)} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func generate(t *testing.T, m *Model, scale float64) table.Tables {
	made := table.Tables{}
	must(m.Generate(t.Context(), made, GenerateOptions{Scale: scale, Seed: 1}))
	return made
}

// A record is a row by its columns' names.
type record map[string]string

func records(t *table.Table) (all []record) {
	for _, row := range t.Rows {
		r := record{}
		for j, c := range t.Columns {
			r[c.Name] = row[j]
		}
		all = append(all, r)
	}
	return all
}

// by fails if a key repeats.
func by(t *testing.T, rows *table.Table, key ...string) map[string]record {
	t.Helper()
	index := map[string]record{}
	for _, r := range records(rows) {
		var cells []string
		for _, column := range key {
			cells = append(cells, r[column])
		}
		joined := strings.Join(cells, " ")
		if index[joined] != nil {
			t.Errorf("the key %q repeats: %s", key, joined)
		}
		index[strings.Join(cells, " ")] = r
	}
	return index
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}
