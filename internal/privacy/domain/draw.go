package domain

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/privacy/graphical"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Draw returns a cell for each level. Within a level, pieces keep their noisy shares.
func (c *Column) Draw(levels []int32, random *rand.Rand) []string {
	cells := make([]string, len(levels))
	if len(c.levels) == 0 {
		return cells
	}
	rows := make([][]int, len(c.levels))
	for i, level := range levels {
		rows[level] = append(rows[level], i)
	}
	spikes := map[float64]bool{}
	for _, p := range c.values {
		spikes[p.high] = spikes[p.high] || p.isNumeric()
	}
	forms := c.forms
	if forms == nil && c.fake == personal.Postcode {
		forms = []string{"12345"}
	}
	faker, seed := personal.Learn(c.fake, forms), random.Uint64()
	for level, pieces := range c.levels {
		var weights []float64
		for _, p := range pieces {
			weights = append(weights, p.weight())
		}
		for k, choice := range graphical.Apportion(weights, len(rows[level]), random) {
			i, p := rows[level][k], pieces[choice]
			switch {
			case p == c.rest && c.fake == personal.Key:
				cells[i] = strconv.Itoa(i + 1)
			case p == c.rest && c.fake != "":
				cells[i] = faker.Fake(personal.Identity{Seed: seed, Person: uint64(i), Serial: uint64(i)})
			case p.isNumeric() && p.cell == "":
				cells[i] = c.scale.write(p.drawApartFrom(spikes, random))
			default:
				cells[i] = p.cell
			}
		}
	}
	return cells
}

// drawApartFrom avoids the spikes, which have their own counts, unless the bin has little else.
func (p *piece) drawApartFrom(spikes map[float64]bool, random *rand.Rand) (x float64) {
	span := p.high - p.above
	for range 20 {
		along := random.Float64() * span
		if p.decay != 0 {
			along = math.Mod(random.ExpFloat64()*math.Abs(p.decay), span)
		}
		x = p.above + 1 + math.Floor(along)
		if p.decay < 0 {
			x = p.high - math.Floor(along)
		}
		if !spikes[x] {
			break
		}
	}
	return x
}

// fakeKind goes by the declaration, the column's name, and any values that were released.
func (c *Column) fakeKind(labels []string) personal.Kind {
	declared, named := personal.Kind(c.Declared.Kind), personal.NamedKind(c.Name)
	switch {
	case c.Declared.Kind == schema.Text, slices.Contains([]personal.Kind{personal.JSON, personal.Date, personal.Number}, declared):
		return personal.Sentence
	case c.Declared.Kind.IsPersonal():
		return declared
	case c.Declared.Kind == schema.Identifier || schema.NamesCodes(c.Name) && !personal.NamesPostcode(c.Name):
		return personal.Key
	case named != "":
		return named
	case c.Declared.Person:
		return personal.Key
	case labels != nil && personal.Nearest(c.Name, labels) != personal.JSON:
		return personal.Nearest(c.Name, labels)
	}
	return personal.Label
}

// Describe returns what to declare of a drawn column, so that the ordinary inference reads it as it was meant, and never refuses it.
func (c *Column) Describe(column *table.Column) schema.Declaration {
	d := schema.Declaration{Fill: c.Declared.Fill, Public: c.Declared.Public}
	switch {
	case c.Declared.Kind == schema.Ignored:
		d.Kind = schema.Ignored
	case c.fake == personal.Key:
		d.Kind = schema.Identifier
	case schema.Kind(c.fake).IsPersonal():
		d.Kind, d.Public = schema.Kind(c.fake), false
	case c.fake != "":
		d.Kind = schema.Text
	case c.source == listed:
		d.Kind, d.Levels = c.Declared.Kind, c.Declared.Levels
		d.Missing = new(slices.DeleteFunc(c.cells(), func(cell string) bool { return cell == "" || slices.Contains(d.Levels, cell) }))
	case c.isMeasured():
		c.describeScale(&d)
	default:
		column.Categorical = true
		if c.Declared.Kind == schema.Category || c.Declared.Kind == schema.Code {
			d.Kind = c.Declared.Kind
		}
		d.Missing = c.Declared.Missing
	}
	return d
}

func (c *Column) cells() (cells []string) {
	for _, p := range c.values {
		cells = append(cells, p.cell)
	}
	return cells
}

// isMeasured is false of a few numbers beside words, such as 1, 2 and "3 or more", and of 0 and 1 alone.
func (c *Column) isMeasured() bool {
	isWord := func(p *piece) bool { return !p.isNumeric() && !c.IsGap(p.cell) && !c.scale.gaps.Has(p.cell) }
	switch {
	case c.scale == nil:
		return false
	case len(c.bins) > 0 || c.offset != nil || c.Declared.Kind != "":
		return true
	}
	return !slices.ContainsFunc(c.values, isWord) && !slices.Equal(c.labels(), []string{"0", "1"})
}

// describeScale takes the frequent words among numbers for gaps, but not a limit such as <0.5 or a date such as 9999-12-31.
func (c *Column) describeScale(d *schema.Declaration) {
	s := c.scale
	if c.offset != nil {
		s = c.offset.own
	}
	column := s.column
	d.Kind, d.Missing = column.Kind, new([]string)
	for _, p := range c.values {
		_, isValue := s.read(p.cell)
		if column.Style != nil {
			_, isValue = s.read(strings.TrimLeft(p.cell, "<>"))
		}
		if !p.isNumeric() && p.cell != "" && !isValue {
			*d.Missing = append(*d.Missing, p.cell)
		}
	}
	if column.Style != nil {
		d.Kind, d.Decimal = cmp.Or(c.Declared.Kind, d.Kind), column.Style.Mark
	} else {
		d.DateOrder, d.FirstYear = c.Declared.DateOrder, c.Declared.FirstYear
	}
	if _, ok := s.bound(c.Declared.Min); ok {
		d.Min = c.Declared.Min
	}
	if _, ok := s.bound(c.Declared.Max); ok {
		d.Max = c.Declared.Max
	}
}
