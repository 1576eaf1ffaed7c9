package codec

import (
	"math"
	"slices"
	"time"
)

// tick is the resolution of a column of dates or times. One field is set.
type tick struct {
	// Months steps from the first of a month to another, or between months' last days.
	Months      int64 `json:"months,omitempty"`
	Seconds     int64 `json:"seconds,omitempty"`
	Nanoseconds int64 `json:"nanoseconds,omitempty"` // a power of ten under a second
}

const secondsInDay = 24 * 60 * 60

// fitTick finds the coarsest resolution of distinct sorted times. A few times
// are no evidence of more than a day, an hour or a minute.
func fitTick(times []time.Time, namesDay bool) tick {
	var months, seconds, nanoseconds int64
	firsts, lasts := true, true
	for _, t := range times {
		months = gcd(months, monthNumber(t)-monthNumber(times[0]))
		seconds = gcd(seconds, t.Unix()-times[0].Unix())
		nanoseconds = gcd(nanoseconds, int64(t.Nanosecond()))
		firsts = firsts && t.UTC().Day() == 1
		lasts = lasts && isLastDay(t)
	}
	many := len(times) >= minGrid
	switch {
	case nanoseconds != 0:
		return tick{Nanoseconds: largestDivisor(nanoseconds, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10)}
	case seconds%secondsInDay == 0 && (firsts || lasts) && (len(times) >= 3 || !namesDay):
		if !many {
			months = largestDivisor(months, 12)
		}
		return tick{Months: months}
	case many:
		return tick{Seconds: seconds}
	}
	return tick{Seconds: largestDivisor(seconds, secondsInDay, 60*60, 60)}
}

// coarserThan reports whether k's steps are the longer.
func (k tick) coarserThan(other tick) bool {
	return k.Months > other.Months || other.Months == 0 && k.Seconds > other.Seconds
}

func largestDivisor(n int64, descending ...int64) int64 {
	for _, divisor := range descending {
		if n%divisor == 0 {
			return divisor
		}
	}
	return 1
}

func monthNumber(t time.Time) int64 {
	year, month, _ := t.UTC().Date()
	return 12*int64(year) + int64(month)
}

func isLastDay(t time.Time) bool { return t.UTC().AddDate(0, 0, 1).Day() == 1 }

func (k tick) valid() bool {
	sizes := []int64{k.Months, k.Seconds, k.Nanoseconds}
	slices.Sort(sizes)
	return sizes[0] == 0 && sizes[1] == 0 && sizes[2] > 0 && k.Nanoseconds < 1e9
}

// count is the number of ticks from first to t: (t − first) / tick.
func (k tick) count(first, t time.Time) float64 {
	if k.Months > 0 {
		return float64(monthNumber(t)-monthNumber(first)) / float64(k.Months)
	}
	seconds := float64(t.Unix() - first.Unix())
	nanoseconds := float64(t.Nanosecond() - first.Nanosecond())
	if k.Seconds > 0 {
		return (seconds + nanoseconds/1e9) / float64(k.Seconds)
	}
	return seconds*float64(1e9/k.Nanoseconds) + nanoseconds/float64(k.Nanoseconds)
}

// advance inverts count for a whole number of ticks.
func (k tick) advance(first time.Time, ticks float64) time.Time {
	months := int(int64(ticks) * k.Months)
	switch {
	case k.Months > 0 && isLastDay(first):
		return first.AddDate(0, 0, 1).AddDate(0, months, -1)
	case k.Months > 0:
		return first.AddDate(0, months, 0)
	case k.Seconds > 0:
		return time.Unix(first.Unix()+int64(ticks)*k.Seconds, 0).UTC()
	}
	perSecond := float64(1e9 / k.Nanoseconds)
	rest := math.Mod(ticks, perSecond)
	seconds := int64(math.Round((ticks - rest) / perSecond))
	return time.Unix(first.Unix()+seconds, int64(first.Nanosecond())+int64(rest)*k.Nanoseconds).UTC()
}
