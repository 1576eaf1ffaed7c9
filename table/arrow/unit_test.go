package arrow

import (
	"testing"

	"github.com/impugen/impugen/table"
)

func TestAUnitGoesIntoTheFieldsMetadata(t *testing.T) {
	batch := &table.Table{Columns: []table.Column{{Name: "mass", Type: table.Float, Suffix: " kg"}}}
	if unit, _ := newField(batch, 0).Metadata.GetValue("unit"); unit != "kg" {
		t.Errorf("the unit is %q", unit)
	}
}
