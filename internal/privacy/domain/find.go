package domain

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/privacy/aim"
	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/table"
)

// These shares of the budget would be spent if every column needed them. A column's own is that divided by the columns.
// The bins of all columns get at most mostBinShare. A small table's shares are boosted, to at most 0.18 + 1.6·(0.2 + 0.2) in all.
const (
	leastShapeShare, mostShapeShare = 0.01, 0.15
	listedShare                     = 0.06
	levelShare                      = 0.2
	spikeShare                      = 0.1
	binShare, mostBinShare          = 0.45, 0.2
	offsetShare                     = 0.03
	mostBoost                       = 1.6
)

// A Finder finds the domains of a table's columns.
type Finder struct {
	Account *budget.Accountant
	// Rows is the noisy length of the sample, with noise of scale Sigma.
	Rows, Sigma float64
	Dialect     table.Dialect
	Progress    func()

	each    float64 // the whole budget, divided by the columns
	boost   float64
	binning float64 // the ρ of one column's bins
}

// typicalSigma is the noise of one column's histogram at the greatest share for shapes. A threshold is 5 or 6 times that.
func typicalSigma(columns []*Column, account *budget.Accountant) float64 {
	learned := max(count(columns, listed, frequent, shaped), 1)
	return account.Sigma(mostShapeShare * account.Rho / float64(learned))
}

// RowsNeeded is the fewest rows with which a value that a third of them have stands out from the noise.
func RowsNeeded(columns []*Column, account *budget.Accountant) float64 {
	if Thresholds(columns) == 0 {
		return 6*typicalSigma(columns, account) + 10
	}
	return 16*typicalSigma(columns, account) + 10
}

// Find completes the columns, and returns the levels of those that vary.
func (f *Finder) Find(ctx context.Context, columns []*Column, data *Data) (varying []aim.Column, err error) {
	f.each = f.Account.Rho / float64(max(count(columns, listed, frequent, shaped), 1))
	strain := 100 * typicalSigma(columns, f.Account) / f.Rows // above 1, a threshold is over a twentieth of the rows
	f.boost = min(max(strain, 1), mostBoost)
	f.findScales(columns, data, min(max(mostShapeShare*strain*strain, leastShapeShare), mostShapeShare))
	scales := 0.0
	for _, c := range columns {
		if c.scale != nil {
			scales++
		}
	}
	f.binning = f.boost * min(binShare*f.each, mostBinShare*f.Account.Rho/scales)
	for j, c := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.source == nothing {
			continue
		}
		f.findOffset(columns, j, data)
		f.findPieces(c, &data.columns[j])
		c.group(f.binsWanted(len(columns)))
		if c.Varies() {
			varying = append(varying, c.encode(data, j, f.Rows))
		}
		f.Progress()
	}
	return varying, nil
}

// binsWanted grows slowly with the rows for each unit of noise, since a pair of columns has its square in cells.
func (f *Finder) binsWanted(columns int) int {
	sigma := f.Account.Sigma(f.Account.Rho / float64(16*columns))
	return int(min(max(math.Sqrt(f.Rows/sigma)/2, 3), 20))
}

func (f *Finder) findPieces(c *Column, data *cells) {
	switch {
	case c.source == listed:
		f.countListed(c, data)
	case c.scale == nil:
		f.findValues(c, data, levelShare)
		f.findRest(c)
	default:
		f.findValues(c, data, spikeShare)
		f.findBins(c, data)
		if c.labels() == nil && c.bins == nil {
			c.values, c.scale, c.Note = nil, nil, "left blank, as too few rows have a value for this budget"
		}
	}
}

// countListed needs no threshold, as its cells are fixed. A spelling of a gap is kept if it stands out.
func (f *Finder) countListed(c *Column, data *cells) {
	keys := slices.Clone(c.Declared.Levels)
	for _, gap := range slices.Concat([]string{"", "NA", "N/A", "?", "NULL", "null", "NaN"}, c.missing) {
		if !slices.Contains(keys, gap) {
			keys = append(keys, gap)
		}
	}
	tally := data.tally(func(cell string) string {
		if c.IsGap(cell) && !slices.Contains(keys, cell) {
			return ""
		}
		return cell
	})
	var counts []int64
	for _, key := range keys {
		counts = append(counts, tally[key])
	}
	noisy, sigma := f.Account.Histogram("declared levels", counts, listedShare*f.each)
	for i, key := range keys {
		if i < len(c.Declared.Levels) || noisy[i] > 4.5*sigma {
			c.values = append(c.values, &piece{cell: key, count: noisy[i], sigma: sigma})
		}
	}
}

// key spells equal numbers alike.
func (c *Column) key(cell string) string {
	if x, ok := c.scale.read(cell); ok {
		return c.scale.write(x)
	}
	return cell
}

func (f *Finder) findValues(c *Column, data *cells, share float64) {
	noisy, sigma := f.Account.Frequent("levels and spikes", data.tally(c.key), f.boost*share*f.each)
	for _, key := range slices.Sorted(maps.Keys(noisy)) {
		p := &piece{cell: key, count: noisy[key], sigma: sigma}
		if x, ok := c.scale.read(key); ok {
			p.above, p.high = x-1, x
		}
		c.values = append(c.values, p)
	}
}

// restLabel stands for the levels that were not released.
const restLabel = "rare"

// findRest follows the ordinary protection. Rare levels that fill under a fifth of a column are drawn again. More get a
// made-up label, unless the column could name people or their things: then it gets fakes throughout.
func (f *Finder) findRest(c *Column) {
	rest, variance := &piece{cell: restLabel, count: f.Rows}, f.Sigma*f.Sigma
	for _, p := range c.values {
		rest.count -= p.count
		variance += p.sigma * p.sigma
	}
	rest.sigma = math.Sqrt(variance)
	labels := c.labels()
	if c.values != nil && (rest.count < 3*rest.sigma || rest.count < f.Rows/5 && labels != nil) {
		return
	}
	c.rest = rest
	if labels != nil && c.namesNoOne(labels) {
		c.Note = "levels that are too rare for this budget are written as " + restLabel
		return
	}
	for _, p := range c.values {
		if !c.IsGap(p.cell) {
			rest.count += p.count
		}
	}
	c.values = slices.DeleteFunc(c.values, func(p *piece) bool { return !c.IsGap(p.cell) })
	c.fake, c.forms = c.fakeKind(labels), labels
	if c.fake != personal.Key {
		c.Note = "its values are too rare for this budget, so they are invented"
	}
}

func (c *Column) namesNoOne(labels []string) bool {
	subject := personal.SubjectOf(c.Name)
	kind, _ := personal.Detect(c.Name, labels)
	isPlain := subject == personal.Things || personal.PublicList(labels) != "" || personal.AreCommonWords(labels) || personal.CannotName(labels) || areShortCodes(labels)
	return c.Declared.Public || kind == "" && subject != personal.People && (isPlain || c.Declared.Kind.HasLevels())
}

func areShortCodes(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return len(label) > 5 || strings.Trim(label, digits) != "" })
}
