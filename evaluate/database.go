package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/link"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/table"
)

// DatabaseOptions steer [Database]. The Columns are as in [impugen.DatabaseOptions].
type DatabaseOptions struct {
	Options
	Progress func(impugen.DatabaseProgress)
}

// DatabaseResult judges a synthetic database. docs/linked.md defines its scores.
type DatabaseResult struct {
	// Orphans and BrokenConstraints count rows, beyond the share that the real database has.
	Orphans           int `json:"orphans"`
	BrokenConstraints int `json:"broken_constraints"`
	// Children, Ties and Siblings are as in a [LinkResult], over all the links. A score that could not be computed is nil.
	Children *float64 `json:"children"`
	Ties     *float64 `json:"ties"`
	Siblings *float64 `json:"siblings"`

	Tables []TableResult `json:"tables"`
	Links  []LinkResult  `json:"links"`
	Summary
}

// TableResult is one table of a [DatabaseResult].
type TableResult struct {
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	RealRows int    `json:"real_rows"`
	// Copied says that it is a lookup table with the real rows. Scores is nil for such a table, and for one that is too small or has only keys.
	Copied bool    `json:"copied"`
	Scores *Scores `json:"scores"`
	// Broken lists the constraints, and the rules across tables, that more rows break than in the real database.
	Broken []Broken `json:"broken"`

	people bool
	result *SyntheticResult
}

// Broken counts the rows that break a constraint or a rule.
type Broken struct {
	Text     string `json:"text"`
	IsRule   bool   `json:"rule"`
	Rows     int    `json:"rows"`
	RealRows int    `json:"real_rows"`
}

// LinkResult is one foreign key of a [DatabaseResult].
type LinkResult struct {
	Child       string   `json:"child"`
	Columns     []string `json:"columns"`
	Parent      string   `json:"parent"`
	Orphans     int      `json:"orphans"`
	RealOrphans int      `json:"real_orphans"`
	// Children is the Kolmogorov–Smirnov distance between the counts of children a parent, less what sampling alone gives. 0 is best.
	Children *float64 `json:"children"`
	// Ties is the share kept of the dependence between a child's columns and its parent's, and Siblings of
	// the likeness among one parent's children. Both are 1 for the real rows, and near 0 for rows that are joined at random.
	Ties     *float64 `json:"ties"`
	Siblings *float64 `json:"siblings"`

	name   string
	closes bool // a cycle
	counts [2][]float64
}

// Database scores a synthetic database against the real one, by the real one's keys and constraints. It holds both in memory.
func Database(ctx context.Context, synthetic, real table.Database, options DatabaseOptions) (_ *DatabaseResult, err error) {
	defer fault.Recover(&err)
	progress := func(p link.Progress) {
		if options.Progress != nil {
			options.Progress(impugen.DatabaseProgress(p))
		}
	}
	c, err := link.Compare(ctx, synthetic, real, link.Options{Plan: engine.Plan{Columns: engine.ColumnOptions(options.Columns)}, Progress: progress})
	if err != nil {
		return nil, err
	}
	r := &DatabaseResult{Links: []LinkResult{}}
	var notes []string
	for k, f := range c.TableFigures {
		progress(link.Progress{Stage: "scoring", Table: f.Name, Done: k, Total: len(c.TableFigures)})
		if err := r.addTable(ctx, f, options.Options); err != nil {
			notes = append(notes, fmt.Sprintf("Table %q is not scored by itself: %v.", f.Name, err))
		}
	}
	r.addLinks(c)
	for _, note := range c.Notes {
		notes = append(notes, note.Text)
	}
	r.Summary = summarise(r.page(notes))
	return r, ctx.Err()
}

// excess is how many more of some rows break something than would at the real rate.
func excess(rows, realRows, of, realOf int) int {
	return max(rows-int(math.Ceil(float64(realRows)*float64(of)/float64(max(realOf, 1)))), 0)
}

// minScoredRows is the size under which a table's own scores are mostly chance.
const minScoredRows = 20

func (r *DatabaseResult) addTable(ctx context.Context, f link.TableFigures, options Options) (err error) {
	real, synthetic := f.Plain[0], f.Plain[1]
	t := TableResult{Name: f.Name, Rows: len(synthetic.Rows), RealRows: len(real.Rows), Broken: []Broken{}, people: f.People}
	t.Copied = f.Action == link.Copy && t.Rows == t.RealRows
	for _, b := range f.Broken {
		more := excess(b.Rows[1], b.Rows[0], t.Rows, t.RealRows)
		if more > 0 {
			t.Broken = append(t.Broken, Broken{b.Text, b.IsRule, b.Rows[1], b.Rows[0]})
		}
		if !b.IsRule {
			r.BrokenConstraints += more
		}
	}
	if f.Action != link.Copy && slices.ContainsFunc(f.Own, func(j int) bool { return f.Columns[j].Usable }) && min(t.Rows, t.RealRows) >= minScoredRows {
		options.Columns, options.Names = impugen.ColumnOptions(f.Reading), nil
		t.result, err = Synthetic(ctx, synthetic, real, SyntheticOptions{Options: options})
		if err == nil {
			t.Scores = &t.result.Scores
		}
	}
	r.Tables = append(r.Tables, t)
	return err
}

func (r *DatabaseResult) addLinks(c *link.Comparison) {
	var distances []float64
	var ties, siblings link.Dependence
	for _, f := range c.LinkFigures {
		child, parent := c.Tables[f.Child], c.Tables[f.Parent]
		l := LinkResult{
			Child: child.Name, Columns: child.Names(f.Columns), Parent: parent.Name, Orphans: f.Orphans[1], RealOrphans: f.Orphans[0],
			Ties: kept(f.Ties), Siblings: kept(f.Siblings), name: c.Describe(f.Link), closes: f.Deferred, counts: f.Children,
		}
		own := r.Tables[slices.IndexFunc(r.Tables, func(t TableResult) bool { return t.Name == child.Name })]
		r.Orphans += excess(l.Orphans, l.RealOrphans, own.Rows, own.RealRows)
		if parent.Action == link.Copy && child.Action != link.Copy && own.Rows > 0 { // a lookup table is not scaled, so its families are
			for k := range l.counts[1] {
				l.counts[1][k] = math.Round(l.counts[1][k] * float64(own.RealRows) / float64(own.Rows))
			}
		}
		if len(l.counts[0]) > 0 && len(l.counts[1]) > 0 {
			l.Children = new(excessDistance(l.counts[0], l.counts[1]))
			distances = append(distances, *l.Children)
		}
		ties = link.Dependence{Real: ties.Real + f.Ties.Real, Missed: ties.Missed + f.Ties.Missed}
		siblings = link.Dependence{Real: siblings.Real + f.Siblings.Real, Missed: siblings.Missed + f.Siblings.Missed}
		r.Links = append(r.Links, l)
	}
	r.Ties, r.Siblings = kept(ties), kept(siblings)
	if distances != nil {
		r.Children = new(stat.Mean(distances, nil))
	}
}

func kept(d link.Dependence) *float64 {
	if d.Real == 0 {
		return nil
	}
	return new(1 - d.Missed/d.Real)
}

// excessDistance takes off the mean distance between two samples of one distribution, √(π/2)·ln 2·√(1/n + 1/m).
func excessDistance(a, b []float64) float64 {
	expected := math.Sqrt(math.Pi/2) * math.Ln2 * math.Sqrt(1/float64(len(a))+1/float64(len(b)))
	return max(stat.KolmogorovSmirnov(metric.Sorted(a), nil, metric.Sorted(b), nil)-expected, 0)
}

func (r *DatabaseResult) variables() (map[string]*float64, map[string]string) {
	if r == nil {
		r = new(DatabaseResult)
	}
	const unrelated = "no columns are clearly related across a link"
	return map[string]*float64{
			"orphans": new(float64(r.Orphans)), "broken_constraints": new(float64(r.BrokenConstraints)), "children": r.Children, "ties": r.Ties, "siblings": r.Siblings,
		}, map[string]string{
			"children": "no key joins the tables", "ties": unrelated, "siblings": unrelated,
		}
}
