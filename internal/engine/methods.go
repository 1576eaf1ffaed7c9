package engine

import (
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/cellwise"
	"github.com/impugen/impugen/internal/method/ensemble"
	"github.com/impugen/impugen/internal/method/impugen"
	"github.com/impugen/impugen/internal/method/tabgenddpm"
)

// Methods lists every method, the default first.
var Methods = []method.Method{
	ensemble.Around(cellwise.Method),
	impugen.Method,
	tabgenddpm.Method,
}

// FindMethod takes "" for the default, as the two below do.
func FindMethod(name string) (method.Method, error) {
	var names []string
	for _, m := range Methods {
		if m.Name == name || name == "" {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return method.Method{}, fault.Usagef("there is no method %q; choose from %s", name, strings.Join(names, ", "))
}

// DrawEstimate is the estimate, which every method has, that draws and does not summarise.
const DrawEstimate = "draw"

// FindEstimate names one of the method's samplers for imputation.
func FindEstimate(m method.Method, name string) (string, error) {
	return choose(m, "estimate", m.Estimates, name)
}

// FindSampler names one of its samplers for generation.
func FindSampler(m method.Method, name string) (string, error) {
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
