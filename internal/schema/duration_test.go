package schema

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/schema/numeral"
)

// duration is a length of time, written as 1h 20m.
var duration = definition{
	kind:     "duration",
	class:    numbers,
	force:    forceNumber,
	notation: &numeral.Notation{Unit: "minutes", Parse: parseDuration, Format: formatDuration},
}

func parseDuration(cell string) (float64, bool) {
	d, err := time.ParseDuration(strings.ReplaceAll(cell, " ", ""))
	return d.Minutes(), err == nil
}

func formatDuration(minutes float64) string {
	return fmt.Sprintf("%.0fh %.6gm", math.Floor(minutes/60), math.Mod(minutes, 60))
}
