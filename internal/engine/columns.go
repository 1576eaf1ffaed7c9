package engine

import (
	"cmp"
	"slices"

	"github.com/impugen/impugen/internal/schema"
)

// ColumnOptions are those of the root package, which documents them.
type ColumnOptions struct {
	Categorical, Numeric, Ignore []string
	Personal                     []string
	Person                       string
	Public                       []string
	Group                        []string
	Order                        string
	Independent                  bool
	NA                           []string
	Rules                        []string
	DropRules                    []string
	Schema                       []byte
	SchemaName                   string
	Like                         *Profile
}

// Overrides gathers what the options say of the columns, and of the rules.
func (o ColumnOptions) Overrides() (overrides schema.Overrides, rules schema.Rules, err error) {
	overrides = schema.Overrides{
		Categorical: o.Categorical, Numeric: o.Numeric, Ignore: o.Ignore, Missing: o.NA,
		Personal: o.Personal, Person: o.Person, Public: o.Public,
	}
	switch {
	case o.Schema != nil:
		overrides.File, err = schema.Parse(cmp.Or(o.SchemaName, "schema"), o.Schema)
	case o.Like != nil:
		overrides.File = o.Like.Schema.File(o.Like.SchemaRules())
	}
	if overrides.File != nil {
		rules = overrides.File.Rules
	}
	rules.Declared = slices.Concat(rules.Declared, o.Rules)
	rules.Dropped = slices.Concat(rules.Dropped, o.DropRules)
	return overrides, rules, cmp.Or(err, o.CheckGroups())
}
