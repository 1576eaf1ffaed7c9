package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const (
	barDelay  = 300 * time.Millisecond // quicker work shows no bar
	lineDelay = 10 * time.Second       // off a terminal, before the first line; each wait is then half as long again
)

// A meter shows how far one piece of work has come: as a bar on a terminal,
// and as a few plain lines elsewhere. One goroutine at a time may use it.
type meter struct {
	*console
	label      string
	hidden     bool
	start, due time.Time
	startDone  int
	relayed    bool // whether the console's relay shows a bar

	bars   *mpb.Progress
	bar    *mpb.Bar
	status atomic.Value // the text beside the bar
}

func (c *console) newMeter(label string) *meter { return &meter{console: c, label: label} }

// newOutputMeter is for work that writes a table. It stays hidden if the rows themselves fill the screen.
func (c *console) newOutputMeter(label string, tables tableFlags) *meter {
	return &meter{console: c, label: label, hidden: tables.toStdout() && c.stdoutIsScreen()}
}

// update records progress. A total of 0 means that it is not known.
func (m *meter) update(done, total int, detail string) {
	m.updateAt(time.Now(), done, total, detail)
}

func (m *meter) updateAt(now time.Time, done, total int, detail string) {
	if m.start.IsZero() {
		m.start, m.startDone, m.due = now, done, now.Add(lineDelay)
	}
	elapsed := now.Sub(m.start)
	status := describeProgress(done-m.startDone, done, total, elapsed, detail)
	switch {
	case m.quiet || m.hidden:
	case m.drawsBars && elapsed >= barDelay:
		m.draw(done, total, status)
	case !m.drawsBars && !now.Before(m.due):
		m.notef("%s: %s", m.label, status)
		m.due = now.Add(lineDelay + elapsed/2)
	}
}

// describeProgress takes the pace from how much was done in the time elapsed.
func describeProgress(timed, done, total int, elapsed time.Duration, detail string) string {
	if total <= 0 || timed <= 0 {
		return detail
	}
	left := time.Duration(float64(elapsed) * float64(max(total-done, 0)) / float64(timed))
	return fmt.Sprintf("%2d%%, %s, %s left", 100*done/total, detail, left.Round(time.Second))
}

func (m *meter) draw(done, total int, status string) {
	if m.relay != nil {
		m.relay.showBar(barView{m.label, done, total, status})
		m.relayed = true
		return
	}
	m.status.Store(status)
	if m.bar == nil {
		var style mpb.BarFillerBuilder = mpb.BarStyle()
		if total <= 0 {
			style = mpb.NopStyle()
		}
		m.bars = mpb.New(mpb.WithOutput(m.stderr))
		m.bar = m.bars.New(0, style, mpb.BarWidth(30),
			mpb.PrependDecorators(decor.Name(m.label)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return m.status.Load().(string) })))
	}
	m.bar.SetTotal(int64(total), false)
	m.bar.SetCurrent(int64(done))
}

// clear takes the bar off the screen.
func (m *meter) clear() {
	if m.relayed {
		m.relay.showBar(barView{})
		m.relayed = false
	}
	if m.bar != nil {
		m.bar.Abort(true)
		m.bars.Wait()
		m.bar = nil
	}
}
