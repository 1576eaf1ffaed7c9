// Command audit attacks the private fit, and bounds its ε from below. It fails if the bound is above the claimed ε,
// or if it does not catch each of some mechanisms that were broken on purpose.
//
// Each trial measures a table with or without one unit, the canary, and two attackers guess which. One sees only a
// sample. The other also sees every noisy answer, and knows every other row. An attacker's threshold is chosen on half
// of the trials and judged on the rest, so that the bound holds with 95% confidence.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/privacy/noise"
	"github.com/impugen/impugen/internal/privacy/replay"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

const delta = 1e-6

// quiet has a tenth of the noise that is paid for.
type quiet struct{ noise.Mechanisms }

func (q quiet) Gaussian(counts []int64, v noise.Variance) []int64 {
	return q.Mechanisms.Gaussian(counts, noise.AtLeast(v.Sigma()/10))
}

// open takes its levels from the data, with noise but no threshold.
type open struct{ noise.Mechanisms }

func (o open) Threshold(counts map[string]int64, v noise.Variance, _ int64) map[string]int64 {
	return o.Mechanisms.Threshold(counts, v, math.MinInt64)
}

type game struct {
	name string
	// declared lists the canary's levels in a schema, so that they are counted. Otherwise only it has them.
	declared bool
	// rows are the canary's. With several, it is a person.
	rows int
	// spoil, if set, breaks the mechanisms.
	spoil func(noise.Mechanisms) noise.Mechanisms
}

var games = []game{
	{"a row, with declared levels", true, 1, nil},
	{"a row, with no schema", false, 1, nil},
	{"a person of 20 rows, capped at 2", true, 20, nil},
	{"broken: a tenth of the noise", true, 1, func(m noise.Mechanisms) noise.Mechanisms { return quiet{m} }},
	{"broken: levels without a threshold", false, 1, func(m noise.Mechanisms) noise.Mechanisms { return open{m} }},
}

func main() {
	epsilon := flag.Float64("epsilon", 2, "the claimed ε")
	trials := flag.Int("trials", 1000, "the trials with the canary, and those without")
	flag.Parse()
	fmt.Printf("| Canary | ε from the sample | ε from every noisy answer |\n| --- | --- | --- |\n")
	passed := true
	for _, g := range games {
		var outside, inside [2][]float64 // without the canary, and with it
		for trial := range 2 * *trials {
			world := trial % 2
			fromSample, fromAnswers := g.play(world, *epsilon, uint64(trial))
			outside[world] = append(outside[world], fromSample)
			inside[world] = append(inside[world], fromAnswers)
		}
		bounds := []float64{lowerBound(outside), lowerBound(inside)}
		fmt.Printf("| %s | %.2f | %.2f |\n", g.name, bounds[0], bounds[1])
		passed = passed && (slices.Max(bounds) > *epsilon) == (g.spoil != nil)
	}
	if !passed {
		log.Fatalf("the audit failed: only the broken mechanisms, and all of them, must be above ε = %v", *epsilon)
	}
}

// measure fits the table of a world: 0 lacks the canary, and 1 has it.
func (g game) measure(world int, epsilon float64, mechanisms noise.Mechanisms) *privacy.Release {
	data := &table.Table{Columns: []table.Column{{Name: "id"}, {Name: "ward"}, {Name: "result"}}}
	for i := range 300 {
		data.Rows = append(data.Rows, []string{strconv.Itoa(i), "a", "a"})
	}
	for range world * g.rows {
		data.Rows = append(data.Rows, []string{"canary", "b", "b"})
	}
	column, options := "{public: true}", privacy.Options{Epsilon: epsilon, Delta: delta, Mechanisms: mechanisms}
	if g.declared {
		column = "{kind: category, levels: [a, b]}"
	}
	file, err := schema.Parse("audit", fmt.Appendf(nil, "columns: {ward: %s, result: %[1]s}", column))
	if err != nil {
		log.Fatal(err)
	}
	overrides := schema.Overrides{File: file, Ignore: []string{"id"}}
	if g.rows > 1 {
		overrides.Person, options.RowsPerPerson = "id", 2
	}
	release, err := privacy.Measure(context.Background(), data.Reader(), overrides, options)
	if err != nil {
		log.Fatal(err)
	}
	return release
}

// play returns each attacker's evidence for the canary: its levels in a sample, and the answers' log likelihood ratio.
func (g game) play(world int, epsilon float64, seed uint64) (fromSample, fromAnswers float64) {
	mechanisms := noise.Secure()
	if g.spoil != nil {
		mechanisms = g.spoil(mechanisms)
	}
	var tapes [2]*replay.Tape
	tapes[world] = replay.Record(mechanisms, seed)
	sample, _ := g.measure(world, epsilon, tapes[world]).Sample(3000, seed)
	for _, row := range sample.Rows {
		if slices.Contains(row, "b") {
			fromSample++
		}
	}
	tapes[1-world] = replay.Play(tapes[world], seed)
	g.measure(1-world, epsilon, tapes[1-world])
	for k, without := range tapes[0].Queries {
		fromAnswers += logRatio(without, tapes[1].Queries[k])
	}
	return fromSample, fromAnswers
}

// logRatio is ln P(answer | with) − ln P(answer | without), for a query of counts.
func logRatio(without, with replay.Query) (ratio float64) {
	const proof = 1000 // for a key that one world lacks
	add := func(noisy, absent, present int64) {
		sigma := with.Variance.Sigma()
		ratio += float64((present-absent)*(2*noisy-absent-present)) / (2 * sigma * sigma)
	}
	for i, noisy := range with.Noisy {
		add(noisy, without.Counts[i], with.Counts[i])
	}
	for key, noisy := range with.NoisyKeys {
		add(noisy, without.Keys[key], with.Keys[key])
		if without.Keys[key] == 0 {
			ratio += proof
		}
	}
	return ratio
}

// lowerBound takes the best threshold of the first half of the scores, and tries it on the second.
func lowerBound(scores [2][]float64) float64 {
	half := len(scores[0]) / 2
	at := func(threshold float64) float64 { return boundAt(threshold, scores[0][:half], scores[1][:half]) }
	best, bestBound := math.Inf(1), 0.0
	for _, threshold := range scores[1][:half] {
		bound := at(threshold)
		if bound > bestBound {
			best, bestBound = threshold, bound
		}
	}
	return boundAt(best, scores[0][half:], scores[1][half:])
}

// boundAt uses the Clopper-Pearson limits of the attack's rates: a private mechanism has TPR ≤ e^ε·FPR + δ.
func boundAt(threshold float64, without, with []float64) float64 {
	reaching := func(scores []float64) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(scores), func(x float64) bool { return x < threshold })))
	}
	n, hits, alarms := float64(len(with)), reaching(with), reaching(without)
	if hits <= alarms {
		return 0
	}
	truePositives := distuv.Beta{Alpha: hits, Beta: n - hits + 1}.Quantile(0.025)
	falsePositives := distuv.Beta{Alpha: alarms + 1, Beta: n - alarms}.Quantile(0.975)
	return max(math.Log((truePositives-delta)/falsePositives), 0)
}
