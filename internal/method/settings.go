package method

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/fault"
)

// Apply overrides fields of the struct behind target, which it names by their JSON keys.
func Apply(settings map[string]string, target any) error {
	current, err := json.Marshal(target)
	if err != nil {
		return err
	}
	var known map[string]json.RawMessage
	if err := json.Unmarshal(current, &known); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if known[name] == nil {
			return fault.WithHint(fault.Usagef("this method has no setting %q", name),
				"its settings are %s", strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		value := settings[name]
		number, err := strconv.ParseFloat(value, 64)
		isText := known[name][0] == '"' // such as a column's name, which may look like a number
		if err == nil && !isText {
			value = strconv.FormatFloat(number, 'f', -1, 64) // JSON has no ".5"
		} else if isText || !json.Valid([]byte(value)) {
			quoted, _ := json.Marshal(value) // a string always has a spelling
			value = string(quoted)
		}
		if json.Unmarshal([]byte(`{"`+name+`":`+value+`}`), target) != nil {
			return fault.Usagef("setting %s takes a value like %s, not %q", name, known[name], settings[name])
		}
	}
	return nil
}

// Within is the error for a setting outside its range, or nil.
func Within[T int | float32 | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fault.Usagef("setting %s must be from %v to %v, not %v", name, low, high, value)
}
