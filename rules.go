package impugen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
)

// A Rule is a statement that every generated row and every filled cell keeps.
type Rule struct {
	Text string `json:"text"`
	// Found says that the rule was not declared, but found in the table. Dropped says that it was then turned off.
	Found   bool `json:"found,omitempty"`
	Dropped bool `json:"dropped,omitempty"`
	// Rows counts the sampled rows that have the cells to judge it by, and Broken those that break it.
	Rows   int `json:"rows"`
	Broken int `json:"broken"`
	// Examples are the first rows that break it, from 1.
	Examples []int `json:"examples,omitempty"`
}

// everyFoundRule, among the rules to drop, turns discovery off.
const everyFoundRule = "all"

// fitRules judges the declared rules on a sample, and finds others.
func fitRules(c *codec.Codec, rows *sample, shared func(rows []int) bool) ([]rule.Entry, []schema.Note, error) {
	options := rule.Options{Declared: rows.rules, Discover: !slices.Contains(rows.dropped, everyFoundRule), Off: rows.dropped, Shared: shared}
	return rule.Fit(c.Terms(), rows.Rows, rows.numbers, options)
}

// addRules lists the rules, and notes those that were found or that rows break.
func (d *Description) addRules(entries []rule.Entry, notes []schema.Note) {
	d.Notes = append(d.Notes, publicNotes(notes)...)
	var found []string
	for _, e := range entries {
		d.Rules = append(d.Rules, Rule{e.Text, e.Found, e.Off, e.Rows, e.Broken, slices.Clone(e.Examples)})
		if e.Found && !e.Off {
			found = append(found, "'"+e.Text+"'")
		}
		if e.Broken > 0 {
			d.Notes = append(d.Notes, Note{Text: fmt.Sprintf("the rule '%s' is broken by %d of %d rows (%s)", e.Text, e.Broken, e.Rows, listRows(e))})
		}
	}
	const shown = 3
	if len(found) > shown+1 {
		found = append(found[:shown], fmt.Sprintf("%d more rules", len(found)-shown))
	}
	if found != nil {
		d.Notes = append(d.Notes, Note{Text: "new values will keep what the source does: " + strings.Join(found, ", "), Hint: "--drop-rule turns one off, and --drop-rule all every one"})
	}
}

func listRows(e rule.Entry) string {
	var numbers []string
	for _, row := range e.Examples {
		numbers = append(numbers, strconv.Itoa(row))
	}
	if e.Broken > len(numbers) {
		numbers = append(numbers, "…")
	}
	return "row " + strings.Join(numbers, ", ")
}

func (d *Description) schemaRules() (rules schema.Rules) {
	for _, r := range d.Rules {
		switch {
		case r.Dropped:
			rules.Dropped = append(rules.Dropped, r.Text)
		case r.Found:
			rules.Found = append(rules.Found, r.Text)
		default:
			rules.Declared = append(rules.Declared, r.Text)
		}
	}
	return rules
}
