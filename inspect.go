package impugen

import (
	"context"
	"fmt"
	"io"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/link"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Inspect says what [Fit] would take a table's columns for.
func Inspect(ctx context.Context, data table.Reader, options InspectOptions) (_ *Description, err error) {
	defer fault.Recover(&err)
	profile, err := engine.Inspect(ctx, data, engine.ColumnOptions(options.Columns), options.Seed)
	if err != nil {
		return nil, err
	}
	return describe(profile), nil
}

// InspectOptions steer [Inspect].
type InspectOptions struct {
	Columns ColumnOptions
	// Seed chooses the sample of a large table.
	Seed uint64
}

// ColumnOptions override what is inferred about columns. "#3" names the third column.
type ColumnOptions struct {
	Categorical, Numeric, Ignore []string
	// Personal names columns that are never learned or stored. Generated rows get fakes in them.
	Personal []string
	// Person names the column that says whose row it is, so that protection counts people and not rows.
	Person string
	// Public names columns whose values name no one. They get no fakes, and are not blurred.
	Public []string
	// Group names the columns in which the rows of a group agree, such as a patient's key, and Order the column of their times.
	// Either is found if it is left out, unless Independent says that each row stands alone.
	Group       []string
	Order       string
	Independent bool
	// NA lists further spellings of a gap.
	NA []string
	// Rules are what generated rows and filled cells must keep, such as "start <= end".
	Rules []string
	// DropRules turns off rules that are found in the table. "all" finds none.
	DropRules []string
	// Schema is YAML as [Description.Schema] writes it. The fields above win over it.
	Schema []byte
	// SchemaName is what errors call the Schema.
	SchemaName string
	// Like stands in for a Schema: it reads the columns as a [Description] does.
	Like Reading
}

// maxSchemaBytes stops a table that is passed as a schema from being read whole.
// Parsed YAML can take over a hundred times the memory of its text.
const maxSchemaBytes = 4 << 20

// LoadSchema sets Schema and SchemaName from a file, and checks its syntax.
func (o *ColumnOptions) LoadSchema(name string) error {
	err := readFile(name, func(file io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(file, maxSchemaBytes+1))
		if len(text) > maxSchemaBytes {
			return fmt.Errorf("a schema is at most %d MiB", maxSchemaBytes>>20)
		}
		o.Schema, o.SchemaName = text, name
		return err
	})
	if err != nil {
		return err
	}
	if link.IsPlan(o.Schema) {
		return link.CheckPlan(name, o.Schema)
	}
	_, err = schema.Parse(name, o.Schema)
	return err
}

// A Reading is how a table's columns were read. It is only for [ColumnOptions].
type Reading = *engine.Profile
