package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/fault"
)

func TestLevelsThatLookAlikeAreKeptApartAndSaid(t *testing.T) {
	for other, alike := range map[string]bool{
		"SÃO PAULO": true, "Sa\u0303o Paulo": true, "São\u00a0Paulo": true, "São  Paulo": true, "São Paulo.": true, "São Paulo 2": false,
	} {
		s := infer(t, parse("city\nSão Paulo\nLyon\nSão Paulo\nLyon\n"+other), Overrides{})
		if s.Columns[0].Distinct != 3 || says(s, "look alike") != alike {
			t.Errorf("%q: %d levels, and the notes are %v", other, s.Columns[0].Distinct, s.Notes)
		}
	}
}

func TestAHintNamesAColumnAsAFlagCan(t *testing.T) {
	for header, want := range map[string]string{"a|b": `"b"`, "a|": `"#2"`, "a|a": `"#2"`, "a|b, c": `"#2"`} {
		sample := build(header, 200, func(i int) string { return fmt.Sprintf("x|%d.5", i%90) })
		sample.Rows[7][1] = "about 3"
		if _, err := Infer(sample, Overrides{}); !strings.HasSuffix(fault.Hint(err), "Categorical = "+want) {
			t.Errorf("%s: got %v, hint %s", header, err, fault.Hint(err))
		}
	}
}
