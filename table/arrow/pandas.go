package arrow

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

// pandasKey is where a schema's metadata says which columns are the index, and which dtype each has.
// In a Native, it holds what bears on that one column.
const pandasKey = "pandas"

// pandasFrame is the part of pandas' metadata that holds for new rows too, and tells nothing of the real ones.
type pandasFrame struct {
	// Index holds the name of each stored level of the index, or the bounds of a range.
	Index         []any           `json:"index_columns"`
	ColumnIndexes json.RawMessage `json:"column_indexes,omitempty"`
	Columns       []pandasColumn  `json:"columns"`
}

type pandasColumn struct {
	Name       any            `json:"name"`
	FieldName  string         `json:"field_name"`
	PandasType string         `json:"pandas_type"`
	NumpyType  string         `json:"numpy_type"`
	Metadata   map[string]any `json:"metadata"`
}

var (
	numpyInteger    = regexp.MustCompile(`^u?int\d+`)
	nullableInteger = regexp.MustCompile(`^U?Int\d+`)
)

// storedAs widens the dtype of integers that have outgrown it.
func (c pandasColumn) storedAs(t arrow.DataType) pandasColumn {
	if t.ID() == arrow.INT64 {
		c.PandasType = numpyInteger.ReplaceAllString(c.PandasType, "int64")
		c.NumpyType = nullableInteger.ReplaceAllString(numpyInteger.ReplaceAllString(c.NumpyType, "int64"), "Int64")
	}
	return c
}

// pandasFrameOf returns a frame without columns where there is no such metadata.
func pandasFrameOf(metadata arrow.Metadata) (frame pandasFrame) {
	if json.Unmarshal([]byte(metadataValue(metadata, pandasKey)), &frame) != nil {
		return pandasFrame{}
	}
	for _, column := range frame.Columns {
		delete(column.Metadata, "num_categories")
	}
	return frame
}

func (f pandasFrame) isIndex(name string) bool { return slices.Contains(f.Index, any(name)) }

// labelsRows reports whether a column is a level of the index that has no name.
func (f pandasFrame) labelsRows(name string) bool {
	return f.isIndex(name) && slices.ContainsFunc(f.Columns, func(c pandasColumn) bool { return c.FieldName == name && c.Name == nil })
}

// only returns the frame with the columns for which keep holds.
func (f pandasFrame) only(keep func(name string) bool) pandasFrame {
	kept := pandasFrame{Index: []any{}, ColumnIndexes: f.ColumnIndexes}
	for _, level := range f.Index {
		if name, stored := level.(string); stored && keep(name) {
			kept.Index = append(kept.Index, name)
		}
	}
	for _, column := range f.Columns {
		if keep(column.FieldName) {
			kept.Columns = append(kept.Columns, column)
		}
	}
	return kept
}

// describe puts into a field's metadata what the frame says of it. Every field
// carries the index too, since an index of fakes loses its own Native.
func (f pandasFrame) describe(field arrow.Field) arrow.Field {
	own := f.only(func(name string) bool { return name == field.Name || f.isIndex(name) })
	if len(own.Columns) > 0 {
		field.Metadata = with(field.Metadata, pandasKey, jsonText(own))
	}
	return field
}

// gatherPandas moves what describe put into the fields back into the metadata of their schema.
func gatherPandas(fields []arrow.Field) *arrow.Schema {
	var frame pandasFrame
	types, described := map[string]arrow.DataType{}, map[string]bool{}
	for j, field := range fields {
		own := pandasFrameOf(field.Metadata)
		for _, column := range own.Columns {
			if !described[column.FieldName] {
				frame = pandasFrame{own.Index, own.ColumnIndexes, append(frame.Columns, column)}
			}
			described[column.FieldName] = true
		}
		types[field.Name] = field.Type
		fields[j].Metadata = without(field.Metadata, pandasKey)
	}
	frame = frame.only(func(name string) bool { return types[name] != nil })
	if len(frame.Columns) == 0 {
		return arrow.NewSchema(fields, nil)
	}
	for k, column := range frame.Columns {
		frame.Columns[k] = column.storedAs(types[column.FieldName])
	}
	return arrow.NewSchema(fields, new(with(arrow.Metadata{}, pandasKey, jsonText(frame))))
}
