package codec

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"
	_ "time/tzdata" // a model must name the same times on a machine without a zone database
)

// zones are a column's offsets from UTC through time, as daylight saving changes them.
type zones []zone

type zone struct {
	From   int64  `json:"from"`           // Unix time
	Offset int    `json:"offset"`         // seconds
	Name   string `json:"name,omitempty"` // such as CEST

	location *time.Location
}

// maxZones is two changes a year for a century. A column with more mixes places, not seasons.
const maxZones = 200

// fitZones follows the offsets and names of sorted times, or keeps the commonest if they never settle.
func fitZones(times []time.Time) zones {
	var runs zones
	counts := map[zone]int{}
	var usual, previous zone
	for i, t := range times {
		var z zone
		z.Name, z.Offset = t.Zone()
		counts[z]++
		if counts[z] > counts[usual] {
			usual = z
		}
		if i == 0 || z != previous {
			runs = append(runs, zone{From: t.Unix(), Offset: z.Offset, Name: z.Name})
		}
		previous = z
	}
	if len(runs) > maxZones || len(runs) == 1 {
		runs = zones{usual}
	}
	if len(runs) == 1 && usual.Offset == 0 && (usual.Name == "" || usual.Name == "UTC") {
		return nil
	}
	return runs
}

func (z zones) prepare() {
	for i := range z {
		z[i].location = time.FixedZone(z[i].Name, z[i].Offset)
	}
}

// local gives t the zone of the nearest earlier observation.
func (z zones) local(t time.Time) time.Time {
	if len(z) == 0 {
		return t
	}
	next := sort.Search(len(z), func(i int) bool { return z[i].From > t.Unix() })
	return t.In(z[max(next-1, 0)].location)
}

// regions has one place for each of the widely used daylight-saving rules.
var regions = strings.Fields(`
	Europe/London Europe/Berlin Europe/Athens Europe/Lisbon Europe/Moscow Europe/Istanbul Atlantic/Azores
	America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage America/Halifax
	America/St_Johns America/Mexico_City America/Havana America/Sao_Paulo America/Santiago America/Asuncion
	Australia/Sydney Australia/Adelaide Pacific/Auckland
	Africa/Cairo Africa/Casablanca Asia/Beirut Asia/Jerusalem Asia/Tehran`)

// storedRegion finds the zone in the storage type of an Arrow timestamp.
var storedRegion = regexp.MustCompile(`tz=([\w/+-]+)\]`)

// fitRegion names a place whose clocks give all the times their offsets, if those differ.
// Its rules then give the offset between observations too. The storage type's own place is tried first.
func fitRegion(times []time.Time, native string, named bool) string {
	candidates := regions
	_, offset := times[0].Zone()
	if !slices.ContainsFunc(times, func(t time.Time) bool { return offsetOf(t) != offset }) {
		candidates = nil
	}
	stored := storedRegion.FindStringSubmatch(native)
	if stored != nil && strings.Contains(stored[1], "/") {
		candidates = slices.Concat(stored[1:], candidates)
	}
	for _, region := range candidates {
		location, err := time.LoadLocation(region)
		differs := func(t time.Time) bool {
			name, offset := t.Zone()
			localName, localOffset := t.In(location).Zone()
			return offset != localOffset || named && name != localName
		}
		if err == nil && !slices.ContainsFunc(times, differs) {
			return region
		}
	}
	return ""
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

// wallClock returns what a clock shows at t, as if that were UTC.
func wallClock(t time.Time) time.Time {
	return t.UTC().Add(time.Duration(offsetOf(t)) * time.Second)
}
