// Package replay records what the mechanisms were asked and what they answered, and gives the same answers to
// another run. With the answers fixed, any difference between two runs is a leak. It is for tests and audits.
package replay

import (
	"math/rand/v2"

	"github.com/impugen/impugen/internal/privacy/noise"
)

// A Query is one call of a mechanism. A selection has Scores, and a threshold has Keys in place of Counts.
type Query struct {
	Counts, Noisy   []int64
	Keys, NoisyKeys map[string]int64
	Variance        noise.Variance
	Least           int64
	Scores          []int64
	Scale           int64
	Choice          int
}

// A Tape is a [noise.Mechanisms] that lists its queries.
type Tape struct {
	rand.Source
	Queries []Query

	live    noise.Mechanisms
	answers []Query
}

// Record passes each query on. The coins that sample rows come from the seed, so that a replay can toss them again.
func Record(live noise.Mechanisms, seed uint64) *Tape {
	return &Tape{Source: rand.NewPCG(seed, 0), live: live}
}

// Play answers each query as the recording did.
func Play(recording *Tape, seed uint64) *Tape {
	return &Tape{Source: rand.NewPCG(seed, 0), answers: recording.Queries}
}

// answer completes a query from the recording, or else by asking.
func (t *Tape) answer(q Query, ask func(*Query)) Query {
	if t.live != nil {
		ask(&q)
	} else {
		recorded := t.answers[len(t.Queries)]
		q.Noisy, q.NoisyKeys, q.Choice = recorded.Noisy, recorded.NoisyKeys, recorded.Choice
	}
	t.Queries = append(t.Queries, q)
	return q
}

// Gaussian is that of [noise.Mechanisms].
func (t *Tape) Gaussian(counts []int64, v noise.Variance) []int64 {
	return t.answer(Query{Counts: counts, Variance: v}, func(q *Query) { q.Noisy = t.live.Gaussian(counts, v) }).Noisy
}

// Threshold is that of [noise.Mechanisms].
func (t *Tape) Threshold(counts map[string]int64, v noise.Variance, least int64) map[string]int64 {
	return t.answer(Query{Keys: counts, Variance: v, Least: least}, func(q *Query) { q.NoisyKeys = t.live.Threshold(counts, v, least) }).NoisyKeys
}

// Select is that of [noise.Mechanisms].
func (t *Tape) Select(scores []int64, scale int64, eligible func(int) bool) int {
	return t.answer(Query{Scores: scores, Scale: scale}, func(q *Query) { q.Choice = t.live.Select(scores, scale, eligible) }).Choice
}
