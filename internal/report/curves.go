package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/metric"
)

const wideWidth, wideHeight = 640, 190

// trainingCurve draws the loss against the step, or is nil without checkpoints.
func trainingCurve(curve []method.Checkpoint) *figure {
	if len(curve) == 0 {
		return nil
	}
	const left, top, base = 48, 8, wideHeight - 20
	lines := [2]func(method.Checkpoint) float64{
		func(c method.Checkpoint) float64 { return c.Loss },
		func(c method.Checkpoint) float64 { return c.Validation },
	}
	low, high, steps := math.Inf(1), math.Inf(-1), curve[len(curve)-1].Step
	for _, c := range curve {
		validation := cmp.Or(c.Validation, c.Loss) // 0 is a fit without validation rows
		low, high = min(low, c.Loss, validation), max(high, c.Loss, validation)
	}
	f := &figure{Title: "Loss by training step", Width: wideWidth, Height: wideHeight}
	f.draw("axis", fmt.Sprintf("M%d %dV%dH%d", left, top, base, wideWidth))
	for side, value := range lines {
		var points []string
		for _, c := range curve {
			if value(c) != 0 {
				x := left + (wideWidth-left-2)*float64(c.Step)/float64(max(steps, 1))
				points = append(points, fmt.Sprintf("%.4g %.4g", x, base-(base-top)*(value(c)-low)/cmp.Or(high-low, 1)))
			}
		}
		if points != nil {
			f.draw("line "+sideClasses[side], "M"+strings.Join(points, "L")+"h0")
		}
	}
	f.write("end", fmt.Sprintf("%.3g", high), left-5, top+4)
	f.write("end", fmt.Sprintf("%.3g", low), left-5, base)
	f.write("start", "step 0", left, wideHeight-4)
	f.write("end", fmt.Sprint(steps), wideWidth, wideHeight-4)
	return f
}

// distances draws how near holdout and synthetic rows come to a training row.
func (p *Privacy) distances() *figure {
	if p == nil || p.Holdout == nil {
		return nil
	}
	high := cmp.Or(max(metric.Quantile(metric.Sorted(p.Holdout), 0.98), metric.Quantile(metric.Sorted(p.Synthetic), 0.98)), 1)
	f := histograms("Distance to the closest real row", [2][]float64{p.Holdout, p.Synthetic}, 0, high, 40, wideWidth, wideHeight)
	f.writeAxis("0 (a copy)", fmt.Sprintf("%.2g", high/2), fmt.Sprintf("≥ %.2g", high))
	return f
}
