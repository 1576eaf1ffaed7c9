package link

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// A Feature is something that a row can know of the rows around it.
type Feature struct {
	Name string      `json:"name"`
	Kind featureKind `json:"kind,omitempty"`
	// Path leads to an ancestor, and is empty for the row itself. Link joins siblings, or children.
	Path   []int `json:"path,omitempty"`
	Link   int   `json:"link,omitempty"`
	Column int   `json:"column,omitempty"`
}

type featureKind string

const (
	// Of an ancestor:
	cell     featureKind = ""
	presence featureKind = "has"

	// Of the siblings that were drawn before. A remainder is what each row left must add to its parent's Column, which is a sum.
	previous  featureKind = "previous"
	mean      featureKind = "mean"
	progress  featureKind = "progress"
	remainder featureKind = "remainder"

	// Of all the siblings, for filling:
	before featureKind = "before"
	after  featureKind = "after"
	others featureKind = "others"

	// Of the children, for filling:
	average   featureKind = "average"
	earliest  featureKind = "earliest"
	latest    featureKind = "latest"
	commonest featureKind = "commonest"
)

func (up ancestor) cell(j int) Feature {
	return Feature{Name: up.name + "." + up.Columns[j].Name, Path: up.path, Column: j}
}

func (up ancestor) presence() Feature {
	return Feature{Name: "has(" + up.name + ")", Kind: presence, Path: up.path}
}

func (f Feature) isOfSiblings() bool {
	return slices.Contains([]featureKind{previous, mean, progress, remainder}, f.Kind)
}

// columnOf says how a feature's cells are read.
func (m *Model) columnOf(t *Table, f Feature) *Column {
	switch f.Kind {
	case cell, previous, before, after:
		return m.end(t, f.Path).Columns[f.Column]
	case earliest, latest, commonest:
		return m.Tables[m.Links[f.Link].Child].Columns[f.Column]
	case presence:
		return levelColumn(f.Name)
	}
	return numberColumn(f.Name)
}

// A featureReader gives a feature's cell for a row. Add, if set, tells it of a row that later ones may see.
type featureReader struct {
	read func(row int) string
	add  func(row int)
}

func (d *data) reader(t *Table, f Feature) featureReader {
	switch f.Kind {
	case cell:
		up := d.tables[d.end(t, f.Path).Index]
		return featureReader{read: func(row int) string {
			row = d.follow(f.Path, row)
			if row < 0 {
				return ""
			}
			return up.cells[row][f.Column]
		}}
	case presence:
		return featureReader{read: func(row int) string { return plain(ones(d.follow(f.Path, row) != noParent)) }}
	case before, after, others:
		return d.siblingsReader(t, f)
	case average, earliest, latest, commonest:
		return d.childrenReader(f)
	}
	return d.historyReader(t, f)
}

// A history is what the rows of a family have been so far.
type history struct {
	size, rows, known int
	total             float64
	last              string
}

func (d *data) historyReader(t *Table, f Feature) featureReader {
	own, parents, up := d.tables[t.Index], d.parents[f.Link], d.parent(f.Link)
	histories := make([]history, len(d.tables[up.Index].cells))
	for _, parent := range parents {
		if parent >= 0 {
			histories[parent].size++
		}
	}
	valueOf := func(row []string) float64 { return t.Columns[f.Column].value(row[f.Column]) }
	switch f.Kind {
	case remainder:
		s := up.Sums[slices.IndexFunc(up.Sums, func(s *SumRule) bool { return s.Column == f.Column })]
		valueOf = func(row []string) float64 { return d.term(s, row) }
	case previous, progress:
		valueOf = func([]string) float64 { return math.NaN() }
	}
	read := func(row int) string {
		if parents[row] < 0 {
			return ""
		}
		h := &histories[parents[row]]
		switch f.Kind {
		case previous:
			return h.last
		case mean:
			return plain(h.total / float64(h.known))
		case progress:
			return plain(float64(h.rows+1) / float64(h.size))
		default:
			whole := up.Columns[f.Column].value(d.tables[up.Index].cells[parents[row]][f.Column])
			return plain((whole - h.total) / float64(h.size-h.rows))
		}
	}
	add := func(row int) {
		if parents[row] < 0 {
			return
		}
		h := &histories[parents[row]]
		h.rows++
		if f.Kind == previous {
			h.last = own.cells[row][f.Column]
		}
		x := valueOf(own.cells[row])
		if !math.IsNaN(x) {
			h.total += x
			h.known++
		}
	}
	return featureReader{read, add}
}

func (d *data) siblingsReader(t *Table, f Feature) featureReader {
	c, cells := t.Columns[f.Column], d.tables[t.Index].cells
	found := make([]string, len(cells))
	for _, family := range d.families(f.Link) {
		if f.Kind == after {
			slices.Reverse(family)
		}
		var h history
		for _, row := range family {
			found[row] = h.last
			own := cells[row][f.Column]
			if !c.isGap(own) {
				h.last = own
			}
			x := c.value(cells[row][f.Column])
			if !math.IsNaN(x) {
				h.total += x
				h.known++
			}
		}
		for _, row := range family {
			x := c.value(cells[row][f.Column])
			if f.Kind == others && math.IsNaN(x) {
				found[row] = plain(h.total / float64(h.known))
			} else if f.Kind == others {
				found[row] = plain((h.total - x) / float64(h.known-1))
			}
		}
	}
	return featureReader{read: func(row int) string { return found[row] }}
}

func (d *data) childrenReader(f Feature) featureReader {
	child := d.Links[f.Link].Child
	c, families := d.Tables[child].Columns[f.Column], d.families(f.Link)
	return featureReader{read: func(row int) string {
		best, bestScore, total, known := "", math.Inf(-1), 0.0, 0.0
		times := map[string]float64{}
		for _, k := range families[row] {
			own := d.tables[child].cells[k][f.Column]
			if c.isGap(own) {
				continue
			}
			times[own]++
			score := c.value(own)
			total, known = total+score, known+1
			switch f.Kind {
			case earliest:
				score = -score
			case commonest:
				score = times[own]
			}
			if score > bestScore {
				best, bestScore = own, score
			}
		}
		if f.Kind == average {
			return plain(total / known)
		}
		return best
	}}
}

// waves deals a table's rows into turns. The rows of one family are spread evenly over them, in their order, from a random start.
func (d *data) waves(t *Table, key uint64) [][]int {
	rows := len(d.tables[t.Index].cells)
	if t.Waves <= 1 {
		return [][]int{upTo(rows)}
	}
	times := make([]float64, rows)
	for row := range times {
		times[row] = random.Uniform(random.Key(key, waveStream, uint64(row)))
	}
	for _, family := range d.families(t.Owner) {
		for place, row := range slices.Backward(family) {
			times[row] = (float64(place) + times[family[0]]) / float64(len(family))
		}
	}
	waves := make([][]int, t.Waves)
	for row, time := range times {
		wave := min(int(time*float64(t.Waves)), t.Waves-1)
		waves[wave] = append(waves[wave], row)
	}
	return waves
}

// walk shows each wave of a table's rows to visit, with a function that writes a row's features into a buffer.
func (d *data) walk(t *Table, features []Feature, key uint64, visit func(wave []int, read func(dst []string, row int)) error) error {
	var readers []featureReader
	for _, f := range features {
		readers = append(readers, d.reader(t, f))
	}
	read := func(dst []string, row int) {
		for k, r := range readers {
			dst[k] = r.read(row)
		}
	}
	for _, wave := range d.waves(t, key) {
		if err := visit(wave, read); err != nil {
			return err
		}
		for _, r := range readers {
			for k := 0; k < len(wave) && r.add != nil; k++ {
				r.add(wave[k])
			}
		}
	}
	return nil
}

// featuresOf gives the features of some real rows, in their order.
func (d *data) featuresOf(t *Table, features []Feature, rows []int) [][]string {
	places := slices.Repeat([]int{-1}, len(d.tables[t.Index].cells))
	for k, row := range rows {
		places[row] = k
	}
	found := make([][]string, len(rows))
	_ = d.walk(t, features, 0, func(wave []int, read func([]string, int)) error {
		for _, row := range wave {
			k := places[row]
			if k >= 0 {
				found[k] = make([]string, len(features))
				read(found[k], row)
			}
		}
		return nil
	})
	return found
}
