package engine

import (
	"testing"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

func TestTheDefaultMethodFollowsContext(t *testing.T) {
	for _, ensemble := range []string{"true", "false"} {
		options := method.Options{Threads: 1, Steps: 150, Settings: map[string]string{"ensemble": ensemble}}
		model, _, err := Methods[0].Fit(t.Context(), methodtest.Families(2000), options)
		if err != nil {
			t.Fatal(err)
		}
		methodtest.CheckContext(t, model.Sampler("draw"), 0.12)
		methodtest.CheckContext(t, model.Sampler("reveal"), 0.12)
	}
}
