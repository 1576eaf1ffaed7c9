package typed

import (
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		naming      Naming
		given, want string
		notes       int
	}{
		{Naming{}, "x,X,x,,x_2", "x,X,x_3,column4,x_2", 2},
		{Naming{IgnoreCase: true}, "x,X", "x,X_2", 1},
		{Naming{MaxBytes: 5, Reserved: []string{"xmin"}}, "ééé,éééé,xmin", "éé,é_2,xmi_2", 3},
	} {
		var columns []table.Column
		for name := range strings.SplitSeq(c.given, ",") {
			columns = append(columns, table.Column{Name: name})
		}
		if names, notes := c.naming.Names(columns); strings.Join(names, ",") != c.want || len(notes) != c.notes {
			t.Errorf("%s became %q, with notes %q", c.given, names, notes)
		}
	}
}
