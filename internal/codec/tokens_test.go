package codec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen/table"
)

// storedAs gives every column a storage type, as a typed format's reader does.
func storedAs(native string, t *table.Table) *table.Table {
	for j := range t.Columns {
		t.Columns[j].Native = native
	}
	return t
}

func tokensAmongValues() *table.Table {
	return build("strand|job|dose|day", 60, func(i int) string {
		if i%6 == 0 {
			return "-|?|N/A|0000-00-00"
		}
		return fmt.Sprintf("+|%s|%d.5|2024-03-%02d", []string{"cook", "clerk"}[i%2], i, 1+i%28)
	})
}

func TestTextBesideRealNullsIsAValue(t *testing.T) {
	for _, native := range []string{"arrow utf8", "sqlite TEXT", "postgres text"} {
		c, _ := fit(t, storedAs(native, tokensAmongValues()), "")
		got, _ := impute(c, storedAs(native, rowsOf("strand|job|dose|day", "-|?|N/A|0000-00-00", "NA|NULL|?|-", "|||")), 0)
		if got != "-|?|N/A|0000-00-00 / NA|NULL|?|- / +|clerk|1.5|2024-03-01" {
			t.Errorf("%s: got %s", native, got)
		}
	}
}

func TestOnlyNamedTokensFollowAModelIntoAFormatWithNulls(t *testing.T) {
	c, _ := fit(t, tokensAmongValues(), "columns: {dose: {missing: [N/A, none]}}")
	for native, want := range map[string]string{
		"":           "-|clerk|1.5|2024-03-01",
		"excel text": "-|clerk|1.5|2024-03-01",
		"arrow utf8": "-|?|1.5|0000-00-00",
	} {
		got, _ := impute(c, storedAs(native, tokensAmongValues()), 0)
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %.40s, want %s", native, got, want)
		}
	}
}

func TestANewMissingCodeIsAGapAmongNumbersOnly(t *testing.T) {
	c, _ := fit(t, rowsOf("file|size", ".go|1.5", ".go|2.5", ".py|3.5"), "")
	if got, _ := impute(c, rowsOf("file|size", ".c|.c"), 0); got != ".c|1.5" {
		t.Errorf("got %s", got)
	}
}
