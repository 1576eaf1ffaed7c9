package evaluate

import (
	"math"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/protect"
)

// mergeRareLevels makes one level of a column's rare and made-up ones, if the synthetic
// table has made-up labels there. They stand for rare levels, and are no mistakes.
func (r *syntheticRun) mergeRareLevels() {
	for c, j := range r.compared {
		unseen := r.suite.Columns[c].Levels - 1
		if unseen < 0 {
			continue
		}
		width := 0
		for i := range r.real.rows() {
			if !r.real.isGap(i, j) {
				width = max(width, len(strings.TrimSpace(r.real.text(i, j))))
			}
		}
		withheld := r.withheldLevels(c, j)
		rare := slices.Index(withheld[:unseen], true)
		madeUp := func(i int) bool {
			return r.synthetic.cells.Row(i)[c] == float64(unseen) && protect.IsLabel(r.synthetic.text(i, j), width)
		}
		if rare < 0 || !anyRow(r.synthetic, madeUp) {
			continue
		}
		for _, f := range []*frame{r.real, r.synthetic, r.holdout} {
			for i := 0; f != nil && i < f.rows(); i++ {
				level := &f.cells.Row(i)[c]
				mistake := f == r.synthetic && *level == float64(unseen) && !madeUp(i)
				if !math.IsNaN(*level) && withheld[int(*level)] && !mistake {
					*level = float64(rare)
				}
			}
		}
		r.notef("Column %q has made-up labels. They and the rare levels that they stand for are scored as one level.", r.name(c))
	}
}

func anyRow(f *frame, test func(i int) bool) bool {
	for i := range f.rows() {
		if test(i) {
			return true
		}
	}
	return false
}
