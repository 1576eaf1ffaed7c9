package link

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/link/check"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

func cannotHonour(sql string, why error) error {
	return fault.WithHint(fmt.Errorf("CHECK (%s) cannot be honoured: %w", sql, why),
		"if its columns name no one, list them in %v; or copy or skip the table, or leave it to the database with checks: false (%v)", fault.Public, editPlan)
}

// readChecks keeps the checks that can be evaluated. Any other is an error, unless it is about one column whose cells will all be real levels or gaps.
func (a *analysis) readChecks(t *Table) error {
	wanted := a.plans[t.Index].Checks
	if wanted != nil && !*wanted {
		return nil
	}
	for _, sql := range a.definition(t).Checks {
		e, err := a.parse(t, sql)
		if err == nil {
			t.Checks = append(t.Checks, sql)
			continue
		}
		if a.keepsAll {
			a.note(fmt.Sprintf("table %q: CHECK (%s) is not tested, since %v", t.Name, sql, err), "")
			continue
		}
		if len(e.Columns) != 1 {
			return cannotHonour(sql, err)
		}
		c := t.Columns[e.Columns[0]]
		isReal := c.Role == Drawn && c.Kind.HasLevels() && !c.Faked && !c.Withheld
		isBlank := c.inferred.WhyBlank() != "" && !c.Required
		if !isReal && !isBlank {
			return cannotHonour(sql, err)
		}
	}
	return nil
}

// rehearse disguises some real rows as it would drawn ones, to learn before any training whether such rows can meet the definitions.
func (a *analysis) rehearse(t *Table, profile *engine.Profile) error {
	const rows, leastShare = 200, 0.9
	for _, c := range t.Columns[:t.Width] {
		if c.Role == Drawn && c.Required && c.Type == table.Opaque && len(c.neutral(0)) == 0 {
			return fault.WithHint(fmt.Errorf("column %q is NOT NULL, and ImpuGen knows no value of its type", c.Name), "copy or skip the table: %v", editPlan)
		}
	}
	checks := constraints(a.constraints(t)).checks()
	if len(checks) == 0 {
		return nil
	}
	disguise := func([]string, int) {}
	if profile != nil {
		d := profile.Protection.Disguise(profile.Terms, make([]table.Column, len(profile.Terms)), 0)
		disguise = func(own []string, number int) { d.Apply(own, nil, number, number, nil) }
	}
	picked, failures := a.data.some(t, rows), map[*constraint]int{}
	for number, row := range a.data.wideRows(t, picked) {
		shown := slices.Clone(a.data.tables[t.Index].cells[picked[number]])
		disguise(row, number)
		for k, j := range t.Own {
			shown[j] = row[k]
			if t.Columns[j].inferred.WhyBlank() != "" {
				shown[j] = ""
			}
		}
		for j, c := range t.Columns {
			if c.Role == Counter {
				shown[j] = strconv.FormatInt(c.First+int64(number), 10)
			}
		}
		t.conform(shown, number, checks)
		failures[checks.broken(shown)]++
	}
	for _, c := range checks {
		if float64(failures[c]) > (1-leastShare)*float64(len(picked)) {
			return cannotHonour(c.text[len("CHECK ("):len(c.text)-1], whyBroken(c))
		}
	}
	return nil
}

func whyBroken(c *constraint) error {
	for _, j := range c.columns {
		column := c.Columns[j]
		if column.Faked || column.Withheld || column.Role == Counter {
			return fmt.Errorf("the invented values of column %q do not meet it", column.Name)
		}
	}
	return fmt.Errorf("too many of the source's own rows break it")
}

// checkRules restates the checks that join columns, for the table's engine, with the context that they need.
func (a *analysis) checkRules(t *Table) (rules []string, needs []Feature) {
	value := func(j int) string {
		c := t.Columns[j]
		if !c.Usable || c.Role == Linked || t.isSum(j) {
			return ""
		}
		return "`" + t.Columns[j].Name + "`"
	}
	isNull := func(j int) string {
		for _, up := range a.ancestors(a.early(t), 1) {
			l := a.Links[up.path[0]]
			if slices.Equal(l.Columns, []int{j}) && l.Nulls > 0 {
				needs = append(needs, up.presence())
				return "`" + up.presence().Name + "` == 0"
			}
		}
		if value(j) == "" {
			return ""
		}
		return value(j) + " == nil"
	}
	for _, c := range constraints(a.constraints(t)).checks() {
		if len(c.columns) > 1 && a.testedAt(c) == drawing {
			rules = append(rules, c.check.Rules(check.Names{Value: value, IsNull: isNull})...)
		}
	}
	return rules, needs
}

// readable keeps the rules that an engine can take.
func readable(rules []string, profile *engine.Profile) []string {
	return only(rules, func(text string) bool {
		_, err := rule.Conditions([]string{text}, profile.Terms)
		return err == nil
	})
}
