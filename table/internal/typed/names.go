package typed

import (
	"fmt"
	"strings"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/grid"
)

// Naming is what a format demands of column names, besides that they differ and are not empty.
type Naming struct {
	IgnoreCase bool
	MaxBytes   int // 0 for no limit
	Reserved   []string
}

// Names returns the name to store each column under, and a note for each that had to change.
func (n Naming) Names(columns []table.Column) (names, notes []string) {
	names, taken := make([]string, len(columns)), map[string]bool{}
	for _, name := range n.Reserved {
		taken[n.key(name)] = true
	}
	for j, column := range columns { // names that can stay have the first claim
		if name := column.Name; name == n.fit(name, "") && !taken[n.key(name)] {
			names[j], taken[n.key(name)] = name, name != ""
		}
	}
	for j, column := range columns {
		if names[j] != "" {
			continue
		}
		base := column.Name
		if n.fit(base, "") == "" {
			base = grid.Name(j)
		}
		name := n.fit(base, "")
		for k := 2; taken[n.key(name)]; k++ {
			name = n.fit(base, fmt.Sprint("_", k))
		}
		names[j], taken[n.key(name)] = name, true
		notes = append(notes, fmt.Sprintf("column %d, %q, is named %q to suit the format", j+1, column.Name, name))
	}
	return names, notes
}

func (n Naming) key(name string) string {
	if n.IgnoreCase {
		return strings.ToLower(name)
	}
	return name
}

func (n Naming) fit(name, suffix string) string {
	name = strings.ReplaceAll(name, "\x00", "")
	if room := n.MaxBytes - len(suffix); n.MaxBytes > 0 && len(name) > room {
		name = strings.ToValidUTF8(name[:room], "")
	}
	return name + suffix
}
