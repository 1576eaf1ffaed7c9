package impugen_test

import (
	"testing"

	"github.com/impugen/impugen"
)

func TestASingleRowIsCopied(t *testing.T) {
	options := quick
	options.OwnGapsOnly = true
	for _, csv := range []string{"a,b,c\n4,5,6\n", "a,b,c\n4,,x\n"} {
		filled, _ := impute(t, fit(t, csv, options), csv, impugen.ImputeOptions{})
		wantSame(t, "one row", filled, csv)
	}
}
