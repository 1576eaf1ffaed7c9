package schema

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestGapsThatAValueExplainsGetAHint(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	sample := build("site|garage|built|area|rare", 300, func(i int) string {
		garage, built, area, rare := "attached", fmt.Sprint(1950+r.IntN(60)), fmt.Sprint(r.IntN(90)), ""
		if i%10 == 0 {
			garage, built = "none", ""
		}
		if r.IntN(5) == 0 {
			area = ""
		}
		if i%100 == 1 {
			rare = fmt.Sprint(i)
		}
		return fmt.Sprintf("Lyon|%s|%s|%s|%s", garage, built, area, rare)
	})
	s := infer(t, sample, Overrides{})
	if len(s.Notes) != 1 || !says(s, `column "built": gaps fall where "garage" is "none"`) || !says(s, "fill: false") {
		t.Errorf("the notes are %v", s.Notes)
	}
}
