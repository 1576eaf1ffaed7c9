package codec

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// moment is a column of dates, times or timestamps. A value counts ticks since the first.
type moment struct {
	First instant `json:"first"`
	Last  instant `json:"last"`
	Tick  tick    `json:"tick"`
	// Wall is set if ticks count local time, in which a day can have 23 hours. It holds the first and last local times.
	Wall *[2]instant `json:"wall,omitempty"`
	// Region is the place whose offsets the times follow. Where none is known, Zones has those observed.
	Region string `json:"region,omitempty"`
	Zones  zones  `json:"zones,omitempty"`
	// Infinite says that some cells are infinity or -infinity.
	Infinite bool `json:"infinite,omitempty"`
	// Placeholders, such as 9999-12-31, lie outside First and Last.
	Placeholders []time.Time `json:"placeholders,omitempty"`
	Cycles       []cycle     `json:"cycles,omitempty"`
	// Wraps says that times of day lie on both sides of midnight.
	Wraps bool `json:"wraps,omitempty"`

	location  *time.Location // of the Region
	layout    calendar.Layout
	low, high *time.Time // the declared bounds
	// In ticks: the placeholders, the range from First to Last, and both.
	placeholders     []float64
	ordinary, values interval.Set
}

// instant is a Unix time, as seconds and nanoseconds.
type instant [2]int64

func instantOf(t time.Time) instant { return instant{t.Unix(), int64(t.Nanosecond())} }

func (i instant) time() time.Time { return time.Unix(i[0], i[1]).UTC() }

func fitMoment(seen *observed) (*moment, error) {
	m := new(moment)
	m.setSpelling(seen.Column)
	times := make([]time.Time, 0, len(seen.cells))
	outside := 0
	for _, cell := range seen.cells {
		t, ok := m.layout.Parse(trim(cell))
		if ok && m.usable(t) {
			times = append(times, t)
		} else if ok {
			outside++
		} else if calendar.IsInfinite(trim(cell)) {
			m.Infinite = true
		}
	}
	if err := seen.checkBounds(outside, len(times)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(times, time.Time.Compare)
	times, m.Placeholders = splitPlaceholders(times)
	m.Wraps = !m.layout.HasDate() && passMidnight(times)
	m.First, m.Last = instantOf(times[0]), instantOf(times[len(times)-1])
	m.Region = fitRegion(times, seen.Native, m.layout.NamesZone())
	if m.Region == "" {
		m.Zones = fitZones(times)
	}
	m.fitTick(times)
	return m, nil
}

// fitTick counts sorted times on the local clock if they are rounder there, as midnights are across daylight saving.
func (m *moment) fitTick(times []time.Time) {
	var walls []time.Time
	if m.layout.HasZone() && m.layout.HasDate() {
		for _, t := range times {
			walls = append(walls, wallClock(t))
		}
	}
	m.Tick = fitTick(slices.CompactFunc(times, time.Time.Equal), m.layout.HasDay())
	if walls == nil {
		return
	}
	slices.SortFunc(walls, time.Time.Compare)
	walls = slices.CompactFunc(walls, time.Time.Equal)
	local := fitTick(walls, m.layout.HasDay())
	if len(walls) > 1 && local.coarserThan(m.Tick) {
		m.Tick, m.Wall = local, &[2]instant{instantOf(walls[0]), instantOf(walls[len(walls)-1])}
	}
}

func (m *moment) setSpelling(column schema.Column) {
	m.layout = *column.Layout
	if t, ok := column.MomentBound(column.Min); ok {
		m.low = &t
	}
	if t, ok := column.MomentBound(column.Max); ok {
		m.high = &t
	}
}

func (m *moment) prepare(column schema.Column) error {
	m.setSpelling(column)
	first, last := m.ends()
	if m.Last.time().Before(m.First.time()) || last.Before(first) || !m.Tick.valid() {
		return errors.New("its range is impossible")
	}
	m.Zones.prepare()
	m.ordinary = interval.Between(0, m.Tick.count(first, last))
	m.values, m.placeholders = m.ordinary, nil
	for _, t := range m.Placeholders {
		ticks := math.Round(m.Tick.count(first, t))
		m.placeholders = append(m.placeholders, ticks)
		m.values = m.values.Union(interval.Point(ticks))
	}
	var err error
	if m.Region != "" {
		m.location, err = time.LoadLocation(m.Region)
	}
	for i := range m.Cycles {
		err = cmp.Or(err, m.Cycles[i].prepare(m))
	}
	return err
}

func (m *moment) usable(t time.Time) bool {
	return (m.low == nil || !t.Before(*m.low)) && (m.high == nil || !t.After(*m.high))
}

func (m *moment) varies() bool { return m.First != m.Last || m.Placeholders != nil }

func (m *moment) column() encoded.Column {
	if m.Wraps {
		return encoded.Column{Step: 1, Period: m.ticksInDay()}
	}
	return encoded.Column{Step: 1}
}

func (m *moment) ticksInDay() float64 {
	return m.Tick.count(time.Unix(0, 0), time.Unix(secondsInDay, 0))
}

func (m *moment) encode(cell string) (float64, bool) {
	t, ok := m.layout.Parse(cell)
	if !ok || !m.usable(t) {
		return math.NaN(), ok || calendar.IsInfinite(cell)
	}
	return m.count(t), true
}

// ends are the first and last times, on the clock that ticks count.
func (m *moment) ends() (first, last time.Time) {
	if m.Wall != nil {
		return m.Wall[0].time(), m.Wall[1].time()
	}
	return m.First.time(), m.Last.time()
}

// local gives t the zone that the column has at that time.
func (m *moment) local(t time.Time) time.Time {
	if m.location != nil {
		return t.In(m.location)
	}
	return m.Zones.local(t)
}

// count is the number of ticks up to t, which is in its own zone.
func (m *moment) count(t time.Time) float64 {
	k := slices.IndexFunc(m.Placeholders, t.Equal)
	if k >= 0 {
		return m.placeholders[k]
	}
	first, _ := m.ends()
	if m.Wall != nil {
		t = wallClock(t)
	}
	return m.Tick.count(first, t)
}

// at inverts count for a whole number of ticks.
func (m *moment) at(ticks float64) time.Time {
	k := slices.Index(m.placeholders, ticks)
	if k >= 0 {
		return m.Placeholders[k]
	}
	first, _ := m.ends()
	return m.fromClock(m.Tick.advance(first, ticks))
}

// fromClock turns a time on the clock that ticks count into a local one.
// A local time that daylight saving skips becomes the one that replaces it.
func (m *moment) fromClock(clock time.Time) time.Time {
	if m.Wall == nil {
		return m.local(clock)
	}
	return m.atWall(clock)
}

// atWall returns the local time at which the clock shows what a time in UTC does.
func (m *moment) atWall(clock time.Time) time.Time {
	const day = secondsInDay * time.Second
	under := func(near time.Time) time.Time {
		return m.local(clock.Add(-time.Duration(offsetOf(m.local(near))) * time.Second))
	}
	before, after := under(clock.Add(-day)), under(clock.Add(day))
	if !wallClock(before).Equal(clock) && wallClock(after).Equal(clock) {
		return after
	}
	return before
}

func (m *moment) valueOf(i instant) float64 { return m.count(m.local(i.time())) }

// nearest returns the valid count that is closest to any value.
func (m *moment) nearest(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return m.values.Nearest(math.Round(m.column().Near(value, m.ordinary[0].High/2)))
}

func (m *moment) decode(value float64, _ choice) string {
	ticks := m.nearest(value)
	if m.isPlaceholder(ticks) {
		return m.layout.Format(m.at(ticks))
	}
	first, last := m.ends()
	t := m.Tick.advance(first, ticks)
	if t.After(last) { // nanoseconds over months are more than a float64 counts exactly
		t = last
	}
	return m.layout.Format(m.fromClock(t))
}

func (m *moment) respell(in input) (coder, error) {
	other := *m
	switch in.Type {
	case table.Date, table.Time, table.Timestamp:
		zoned := in.Layout == nil && m.layout.HasZone() || in.Layout != nil && in.Layout.HasZone()
		other.layout = typedLayout(in.Type, zoned)
	case table.Text, table.Integer:
		if in.Layout != nil && numeral.CountRead(in.Cells, in.Layout.Parse) > numeral.CountRead(in.Cells, m.layout.Parse) {
			other.layout = *in.Layout
			other.layout.SetCentury(m.First.time().Year(), m.Last.time().Year(), 0)
		}
	default:
		return nil, errMismatch
	}
	if other.layout.HasDate() != m.layout.HasDate() {
		return nil, errMismatch
	}
	if m.layout.HasZone() && !other.layout.HasZone() {
		other.Zones, other.location = nil, nil
	}
	return &other, nil
}

func (m *moment) canonical(cell string, as table.Type) (string, bool) {
	return canonicalMoment(&m.layout, cell, as)
}

func canonicalMoment(layout *calendar.Layout, cell string, as table.Type) (string, bool) {
	if calendar.IsInfinite(cell) {
		return cell, true
	}
	t, ok := layout.Parse(cell)
	return t.Format(typedLayout(as, layout.HasZone()).Patterns[0]), ok
}

func typedLayout(as table.Type, zoned bool) calendar.Layout {
	patterns := []string{calendar.TimestampPattern, calendar.ZonedPattern}
	switch {
	case as == table.Date:
		patterns = []string{calendar.DatePattern}
	case as == table.Time:
		patterns = []string{calendar.TimePattern}
	case zoned:
		slices.Reverse(patterns)
	}
	return calendar.Layout{Patterns: patterns}
}

func momentType(layout *calendar.Layout) table.Type {
	switch {
	case !layout.HasClock():
		return table.Date
	case layout.NamesZone() && !layout.HasZone():
		return table.Text // a typed timestamp has no place for the name
	case layout.HasDate():
		return table.Timestamp
	case layout.HasZone():
		return table.Text // typed times have no offset
	}
	return table.Time
}
