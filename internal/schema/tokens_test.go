package schema

import (
	"slices"
	"testing"
)

func TestWhichTokensAreGaps(t *testing.T) {
	for text, want := range map[string][]int{
		"strand|n\n+|1\n-|-\n+|3":                            {0, 1},
		"protein|n\n++|1\n-|2\n+/-|3":                        {0, 0},
		"member|n\nx|1\n-|2\nx|3":                            {0, 0},
		"town|n\nBath|1\n-|2\nYork|3":                        {1, 0},
		"file|n\n.c|1\n.h|2\n.go|3":                          {0, 0},
		"job|n\n.a|.a\ncook|.Z\nclerk|._":                    {1, 3},
		"geo|rate\nFR|:\nDE|: c\nBE|70.5":                    {0, 2},
		"day|n\n0000-00-00|1\n2024-03-31|2":                  {1, 0},
		"at|n\n0000-00-00 00:00:00|1\n2024-03-31 10:00:00|2": {1, 0},
	} {
		s := infer(t, parse(text), Overrides{})
		if got := []int{s.Columns[0].Gaps, s.Columns[1].Gaps}; !slices.Equal(got, want) {
			t.Errorf("%q: gaps %v, want %v", text, got, want)
		}
	}
}

func TestATokenBesideRealNullsIsAGapOnlyWhenNamed(t *testing.T) {
	sample := parse("job\n?\ncook\nclerk\n")
	sample.Columns[0].Native = "arrow utf8"
	if s := infer(t, sample, Overrides{}); s.Columns[0].Gaps != 1 || !says(s, `--na "?"`) {
		t.Errorf("unasked: %d gaps, notes %v", s.Columns[0].Gaps, s.Notes)
	}
	if s := infer(t, sample, Overrides{Missing: []string{"?"}}); s.Columns[0].Gaps != 2 {
		t.Errorf("asked: %d gaps", s.Columns[0].Gaps)
	}
}
