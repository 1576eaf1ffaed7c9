package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
)

// printable spells out whatever in text could steer a terminal.
func printable(text string) string { return escape(text, "") }

func escape(text, except string) string {
	var safe strings.Builder
	for _, r := range text {
		if steers(r) && !strings.ContainsRune(except, r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// maxCellWidth keeps one long name from pushing a whole grid off the screen.
const maxCellWidth = 32

// grid lays rows of users' text out in columns. The last is not padded or cut.
func grid(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], min(runewidth.StringWidth(printable(cell)), maxCellWidth))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line string
		for j, cell := range row {
			cell = printable(cell)
			if j < len(row)-1 {
				cell = runewidth.FillRight(runewidth.Truncate(cell, widths[j], "…"), widths[j]+2)
			}
			line += cell
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func commas(n int) string { return humanize.Comma(int64(n)) }

// share spells a count and its percentage, padded to line up with others of the same whole.
func share(part, whole int) string {
	percent := 100 * float64(part) / float64(max(whole, 1))
	rounded := fmt.Sprintf("%.0f", percent)
	switch {
	case part > 0 && percent < 1:
		rounded = "<1"
	case part < whole && percent > 99:
		rounded = ">99"
	}
	return fmt.Sprintf("%*s %3s%%", len(commas(whole)), commas(part), rounded)
}

// displayName calls a column without a name by its position, as flags do.
func displayName(name string, index int) string {
	if strings.TrimSpace(name) == "" {
		return "#" + strconv.Itoa(index+1)
	}
	return name
}

const (
	lineWidth = 80
	maxListed = 100
)

// wrapList runs items of users' text together after a lead, in lines that fit a screen.
func wrapList(lead string, items []string) string {
	if len(items) > maxListed {
		items = append(items[:maxListed:maxListed], fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return wrapAll(lead, items)
}

// wrapAll leaves out no item.
func wrapAll(lead string, items []string) string {
	text, line := "", lead
	for i, item := range items {
		item = printable(item)
		if i < len(items)-1 {
			item += ", "
		}
		if i > 0 && runewidth.StringWidth(line+item) > lineWidth {
			text, line = text+strings.TrimRight(line, " ")+"\n", "  "
		}
		line += item
	}
	return text + line + "\n"
}
