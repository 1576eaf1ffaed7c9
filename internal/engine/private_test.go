package engine

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/privacy/noise"
	"github.com/impugen/impugen/internal/privacy/replay"
	"github.com/impugen/impugen/table"
)

func claims() string {
	random := rand.New(rand.NewPCG(1, 2))
	text := "member,region,plan,amount,filed,paid\n"
	for i := range 1500 {
		region := random.IntN(3)
		text += fmt.Sprintf("m%d,%s,%d,%d,2023-%02d-%02d,2023-%02[5]d-28\n", i/2, []string{"coast", "hills", ""}[region], 1+region%2, random.IntN(2)*random.IntN(900), 1+i%12, 1+i%28)
	}
	return text
}

// privateOutputs returns all that a private fit lets out: its progress, its file, and generated rows with their summary.
func privateOutputs(t *testing.T, text string, columns ColumnOptions, tape *replay.Tape) (string, *privacy.Ledger) {
	t.Helper()
	data, err := table.NewCSVReader(strings.NewReader(text), table.CSVOptions{Literal: true})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	plan := Plan{Columns: columns, Method: Methods[0], Training: method.Options{Steps: 3, Threads: 1}}
	m, err := FitPrivately(t.Context(), data, plan, privacy.Options{Epsilon: 5, Mechanisms: tape, Progress: func(spent float64) { fmt.Fprintln(&out, spent) }})
	if err != nil {
		t.Fatal(err)
	}
	summary, err := m.Generate(t.Context(), table.NewCSVWriter(&out), GenerateOptions{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(&out, summary.Rows, summary.Columns, summary.Notes, data.Notes())
	if err := m.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String(), m.source.Privacy
}

// trueCost is the ρ of a query for this very pair of tables. It fails if the added unit's own keys could pass the threshold more easily than was assumed.
func trueCost(t *testing.T, a, b replay.Query, rows int64) float64 {
	if a.Variance != b.Variance || a.Scale != b.Scale || a.Least != b.Least || len(a.Counts) != len(b.Counts) || len(a.Scores) != len(b.Scores) {
		t.Fatal("a query depends on the data")
	}
	if a.Scores != nil {
		var moves []int64
		for i := range a.Scores {
			moves = append(moves, b.Scores[i]-a.Scores[i])
		}
		return math.Pow(float64(slices.Max(moves)-slices.Min(moves))/float64(a.Scale), 2) / 8
	}
	var squares, own int64
	for i := range a.Counts {
		squares += (a.Counts[i] - b.Counts[i]) * (a.Counts[i] - b.Counts[i])
	}
	for key, count := range b.Keys {
		squares += (count - a.Keys[key]) * (count - a.Keys[key])
		if a.Keys[key] == 0 {
			own += count
		}
	}
	lost := slices.ContainsFunc(slices.Collect(maps.Keys(a.Keys)), func(key string) bool { return b.Keys[key] == 0 })
	if own > rows || lost {
		t.Errorf("a unit of %d rows brought keys with %d, or took one away", rows, own)
	}
	return float64(squares) / (2 * a.Variance.Sigma() * a.Variance.Sigma())
}

func TestNeighbouringTablesGiveTheSameOutputUnderReplay(t *testing.T) {
	const odd = "stranger,\"Île; far\",9.5,-99999999.125,31 Dec 1899,2023-03-03\n"
	for name, c := range map[string]struct {
		columns ColumnOptions
		added   string
	}{
		"a row":    {ColumnOptions{Schema: []byte("columns: {plan: {levels: [1, 2]}}")}, odd},
		"a person": {ColumnOptions{Person: "member"}, strings.Repeat("stranger,coast,2,0,2023-01-01,2023-01-28\n", 40) + odd + "stranger,short\n" + strings.Repeat("stranger,Gen\xe8ve,,,,\n", 9)},
	} {
		recording := replay.Record(noise.From(rand.NewPCG(5, 6)), 1)
		want, ledger := privateOutputs(t, claims(), c.columns, recording)
		tape := replay.Play(recording, 1)
		got, _ := privateOutputs(t, claims()+c.added, c.columns, tape)
		if got != want {
			t.Errorf("%s changed the output", name)
		}
		cost := 0.0
		for k, query := range recording.Queries {
			cost += trueCost(t, query, tape.Queries[k], int64(max(ledger.RowsPerPerson, 1)))
		}
		if cost == 0 || cost > ledger.Rho {
			t.Errorf("%s moved the queries by ρ = %v, and the ledger has %v", name, cost, ledger.Rho)
		}
	}
}

// Readers look hardest at the first rows. With the answers fixed, even a table of other rows altogether must give the same output.
func TestOnlyTheHeaderIsReadForFree(t *testing.T) {
	recording := replay.Record(noise.From(rand.NewPCG(7, 8)), 1)
	want, _ := privateOutputs(t, claims(), ColumnOptions{}, recording)
	const other = "member,region,plan,amount,filed,paid\n[id],[name],[no],[EUR],[day],[day]\r\n\"a\";\"b\"\n\"open\n\xff,,,,,\nTotal,,,12,,\n"
	got, _ := privateOutputs(t, other, ColumnOptions{}, replay.Play(recording, 1))
	if got != want {
		t.Error("the rows reached the output other than through the mechanisms")
	}
}
