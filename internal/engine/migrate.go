package engine

import (
	"encoding/json"
	"errors"

	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
)

// migrateFormatOne moves the fakes from the codec, where format 1 has them, to the protection.
// That format knows nothing of a column of free text, which so stays blank.
func (s *source) migrateFormatOne(stored json.RawMessage) error {
	var old struct {
		Codec struct {
			Fields []struct{ Fakes *protect.Fake }
		}
	}
	if err := json.Unmarshal(stored, &old); err != nil {
		return err
	}
	if s.Protection == nil || len(s.Protection.Columns) != len(old.Codec.Fields) {
		return errors.New("its protection does not match the schema")
	}
	for j, described := range s.Codec.Schema().Columns {
		c := &s.Protection.Columns[j]
		fake := old.Codec.Fields[j].Fakes
		if fake != nil {
			c.Fake, c.Why = fake, "a personal field"
		} else if described.Kind == schema.Text {
			c.Blank, c.Why = true, "free text"
		}
	}
	return nil
}
