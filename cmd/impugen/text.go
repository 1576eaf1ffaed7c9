package main

import (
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
			if cell = printable(cell); j < len(row)-1 {
				cell = runewidth.FillRight(runewidth.Truncate(cell, widths[j], "…"), widths[j]+2)
			}
			line += cell
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func commas(n int) string { return humanize.Comma(int64(n)) }

// count spells "1 row" and "2,000 rows".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return commas(n) + " " + noun + "s"
}
