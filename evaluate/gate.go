package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"github.com/impugen/impugen/internal/fault"
)

// A Gate fails a result of type R when any of its conditions holds.
type Gate[R Result] struct{ conditions []condition }

// Result is any kind of result.
type Result interface {
	*SyntheticResult | *ImputedResult | *DatabaseResult
	Text() string
	WriteReport(io.Writer, ReportOptions) error
	// variables gives each score by its JSON key, and why those that are nil are.
	variables() (scores map[string]*float64, reasons map[string]string)
}

type condition struct {
	text    string
	program *vm.Program
	names   []string
}

// NewGate compiles conditions in the expr language, such as "detector_auc > 0.7"
// or "shape < reference.shape - 0.02". They name scores by their JSON keys.
func NewGate[R Result](conditions ...string) (*Gate[R], error) {
	var none R
	scores, _ := none.variables()
	gate := new(Gate[R])
	for _, text := range conditions {
		c, err := compile(text, scores)
		if err != nil {
			problem, _, _ := strings.Cut(err.Error(), "\n")
			return nil, fault.WithHint(fault.Usagef("the condition %q: %s", text, problem),
				"compare a score with a number; the scores are %s", strings.Join(plainNames(scores), ", "))
		}
		gate.conditions = append(gate.conditions, c)
	}
	return gate, nil
}

func compile(text string, scores map[string]*float64) (condition, error) {
	var names nameCollector
	program, err := expr.Compile(text, expr.Env(environment(scores)), expr.Patch(&names), expr.AsBool())
	if err != nil {
		return condition{}, err
	}
	if slices.Contains(names, "$env") { // it could read a null score unnoticed
		return condition{}, errors.New("unknown name $env")
	}
	used := slices.DeleteFunc(names, func(name string) bool { _, ok := scores[name]; return !ok })
	if len(used) == 0 {
		return condition{}, errors.New("it names no score")
	}
	return condition{text, program, slices.Compact(slices.Sorted(slices.Values(used)))}, nil
}

// nameCollector lists the variables of an expression, and makes a.b one name.
type nameCollector []string

func (n *nameCollector) Visit(node *ast.Node) {
	if member, ok := (*node).(*ast.MemberNode); ok {
		ast.Patch(node, &ast.IdentifierNode{Value: member.String()})
	}
	if identifier, ok := (*node).(*ast.IdentifierNode); ok {
		*n = append(*n, identifier.Value)
	}
}

func environment(scores map[string]*float64) map[string]any {
	env := map[string]any{}
	for name, score := range scores {
		env[name] = 0.0
		if score != nil {
			env[name] = *score
		}
	}
	return env
}

func plainNames(scores map[string]*float64) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(scores)), func(name string) bool { return strings.HasPrefix(name, referencePrefix) })
}

// Check returns an error that names each condition that holds, and each that
// names a score which the result lacks.
func (g *Gate[R]) Check(result R) error {
	scores, reasons := result.variables()
	var failures []string
	for _, c := range g.conditions {
		why := c.failure(scores, reasons)
		if why != "" {
			failures = append(failures, fmt.Sprintf("%s (%s)", c.text, why))
		}
	}
	if failures == nil {
		return nil
	}
	return errors.New("failed on " + strings.Join(failures, ", and on "))
}

func (c condition) failure(scores map[string]*float64, reasons map[string]string) string {
	var values []string
	for _, name := range c.names {
		if scores[name] == nil {
			key, _, _ := strings.Cut(strings.TrimPrefix(name, referencePrefix), ".")
			return fmt.Sprintf("%s is null: %s", name, cmp.Or(reasons[key], "too few rows"))
		}
		values = append(values, fmt.Sprintf("%s is %.6g", name, *scores[name]))
	}
	holds, err := expr.Run(c.program, environment(scores))
	switch {
	case err != nil:
		return err.Error()
	case holds != false:
		return strings.Join(values, ", ")
	}
	return ""
}

const referencePrefix = "reference."

func (r *SyntheticResult) variables() (map[string]*float64, map[string]string) {
	r = cmp.Or(r, new(SyntheticResult))
	scores := map[string]*float64{"effects.changed": nil, "effects.interval_overlap": nil}
	if r.Effects != nil {
		scores["effects.changed"], scores["effects.interval_overlap"] = new(float64(r.Effects.Changed)), r.Effects.IntervalOverlap
	}
	r.Groups.addTo(scores)
	for _, info := range scoreInfos {
		scores[info.key], scores[referencePrefix+info.key] = info.of(r.Scores), info.of(r.Reference)
	}
	return scores, r.Reasons
}

func (r *ImputedResult) variables() (map[string]*float64, map[string]string) {
	r = cmp.Or(r, new(ImputedResult))
	scores := map[string]*float64{
		"mae": r.MAE, "rmse": r.RMSE, "accuracy": r.Accuracy, "shape": r.Shape,
		referencePrefix + "mae": r.Reference.MAE, referencePrefix + "rmse": r.Reference.RMSE, referencePrefix + "accuracy": r.Reference.Accuracy,
		"changed_cells": new(float64(r.ChangedCells)), "gaps_left": new(float64(r.GapsLeft)), "inapplicable": new(float64(r.Inapplicable)),
	}
	r.Groups.addTo(scores)
	return scores, r.Reasons
}
