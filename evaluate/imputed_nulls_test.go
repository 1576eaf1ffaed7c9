package evaluate_test

import (
	"testing"

	"github.com/impugen/impugen/table"
)

func TestOverwrittenTextBesideRealNullsIsAChange(t *testing.T) {
	const observed = "job,x;cook,1.5;?,2.5;clerk,;-,4.5"
	incomplete := parse(observed)
	incomplete.Columns[0].Native = "arrow utf8"
	for _, truth := range []*table.Table{nil, parse(observed)} {
		r := imputed(t, parse("job,x;cook,1.5;cook,2.5;clerk,3.5;cook,4.5"), incomplete, truth)
		if r.ChangedCells != 2 || r.Gaps != 1 {
			t.Errorf("counts are %+v", r.Counts)
		}
	}
}
