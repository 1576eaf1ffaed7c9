package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
)

func TestPrintableSpellsOutControlCharacters(t *testing.T) {
	if got, want := printable("é\x1b[2J\n\u009b\u202e\xff名"), `é\x1b[2J\n\u009b\u202e`+"\ufffd名"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScreenGetsSafeLinesHoweverTheyAreSplit(t *testing.T) {
	const text, want = "名\t\x1b]0;x\a\u009b\r\na\rb\n", `名` + "\t" + `\x1b]0;x\a\u009b` + "\n" + `a\rb` + "\n"
	for cut := range len(text) {
		var terminal strings.Builder
		s := &screen{terminal: &terminal}
		fmt.Fprint(s, text[:cut])
		fmt.Fprint(s, text[cut:])
		if terminal.String() != want {
			t.Errorf("cut at %d: got %q", cut, terminal.String())
		}
	}
}

func TestTheSummaryOfAWideTableFitsAScreen(t *testing.T) {
	summary := &impugen.Summary{Rows: 1000}
	for j := range 80 {
		summary.Columns = append(summary.Columns, impugen.ColumnSummary{Name: fmt.Sprint("列 ", j), Filled: j + 1})
	}
	var out strings.Builder
	(&console{stderr: &out}).tellImputed(summary)
	lines := strings.Split(out.String(), "\n")
	if len(lines) > 20 || !strings.Contains(out.String(), "列 79 (80)") {
		t.Errorf("got:\n%s", out.String())
	}
	for _, line := range lines {
		if runewidth.StringWidth(line) > lineWidth {
			t.Errorf("too wide: %q", line)
		}
	}
}

func TestProgressOffATerminalIsAFewPlainLines(t *testing.T) {
	var out strings.Builder
	m, start := (&console{stderr: &out}).newMeter("fitting"), time.Unix(0, 0)
	for second := range 601 {
		m.updateAt(start.Add(time.Duration(second)*time.Second), second, 600, "loss 0.500")
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if lines[0] != "fitting:  1%, loss 0.500, 9m50s left" || len(lines) < 5 || len(lines) > 10 {
		t.Errorf("got %q", lines)
	}
}

func TestUsersControlCharactersNeverReachTheTerminal(t *testing.T) {
	const name = "a\x1b[2Jb\u009b"
	notes := []impugen.Note{{Columns: []string{name}, Text: name, Hint: name}}
	summary := &impugen.Summary{Rows: 2, Notes: notes, Columns: []impugen.ColumnSummary{{Name: name, Filled: 1, Left: 1}}}
	var out strings.Builder
	c := &console{stderr: &out}
	c.tellImputed(summary)
	c.tellGenerated(summary)
	c.fail(fault.WithHint(errors.New(name), name), nil)
	out.WriteString(formatDescription(&impugen.Description{
		Columns: []impugen.ColumnDescription{{Name: name, Why: name}}, GapPatterns: []impugen.GapPattern{{Columns: []string{name}}}, Notes: notes,
	}))
	if strings.ContainsAny(out.String(), "\x1b\u009b") || !strings.Contains(out.String(), `a\x1b[2Jb\u009b`) {
		t.Errorf("got %q", out.String())
	}
}
