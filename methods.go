package impugen

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/cellwise"
	"github.com/impugen/impugen/internal/method/impugen"
	"github.com/impugen/impugen/internal/method/tabgenddpm"
)

// methods lists every method, the default first.
var methods = []method.Method{
	cellwise.Method,
	impugen.Method,
	tabgenddpm.Method,
}

// Method names a way to model a table, and its samplers.
type Method struct {
	Name string
	// Estimates are for imputation and Samplers for generation. The first of each is the default.
	Estimates, Samplers []string
}

// Methods lists the methods, the default first.
func Methods() []Method {
	var list []Method
	for _, m := range methods {
		list = append(list, Method{m.Name, slices.Clone(m.Estimates), slices.Clone(m.Generators)})
	}
	return list
}

func findMethod(name string) (method.Method, error) {
	var names []string
	for _, m := range methods {
		if m.Name == name || name == "" {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return method.Method{}, fault.Usagef("there is no method %q; choose from %s", name, strings.Join(names, ", "))
}

// drawSampler is the estimate, which every method has, that draws and does not summarise.
const drawSampler = "draw"

func findEstimate(m method.Method, name string) (string, error) {
	return choose(m, "estimate", m.Estimates, name)
}

func findSampler(m method.Method, name string) (string, error) {
	if name == "auto" {
		name = ""
	}
	return choose(m, "sampler", m.Generators, name)
}

func choose(m method.Method, what string, names []string, name string) (string, error) {
	switch {
	case name == "":
		return names[0], nil
	case slices.Contains(names, name):
		return name, nil
	}
	return "", fault.Usagef("the %s method has no %s %q; choose from %s", m.Name, what, name, strings.Join(names, ", "))
}
