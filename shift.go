package impugen

import (
	"maps"
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
)

// findShifts matches ImputeOptions.Shift to the table's columns.
func (im *imputation) findShifts() error {
	names := schema.Names(im.input)
	im.shifts = map[int]func(string) string{}
	for _, name := range slices.Sorted(maps.Keys(im.Shift)) {
		j, err := schema.Find(names, name)
		if err != nil {
			return err
		}
		if im.shifts[j] != nil {
			return fault.Usagef("column %q is shifted twice", names[j])
		}
		if im.shifts[j], err = im.binding.Shifter(j, im.Shift[name]); err != nil {
			return err
		}
	}
	return nil
}

func (im *imputation) shifted(column int, fill string) string {
	if shift := im.shifts[column]; shift != nil {
		return shift(fill)
	}
	return fill
}
