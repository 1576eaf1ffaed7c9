package check

import (
	"regexp"
	"strings"
)

// A Token is a piece of SQL, and its place in the text.
type Token struct {
	Kind       TokenKind
	Text       string // without quotes
	Start, End int
}

// TokenKind is what a token is.
type TokenKind int

// The kinds, in the order of the pattern's groups. A Word is bare, and so may be a keyword, while a Name is quoted.
const (
	comment TokenKind = iota
	String
	Name
	Number
	Word
	Sign
	end
)

var tokenPattern = regexp.MustCompile(`(?s)(--[^\n]*|/\*.*?\*/)|('(?:[^']|'')*')|("(?:[^"]|"")*"|` + "`(?:[^`]|``)*`" +
	`)|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|([\pL_][\pL\d_$]*)|(::|<=|>=|<>|!=|==|\|\||!?~~?\*?|\S)`)

// Split cuts SQL into tokens, and leaves out its comments. SQLite also quotes names in brackets, where PostgreSQL has arrays.
func Split(sql string, brackets bool) (tokens []Token) {
	for at := 0; ; {
		found := tokenPattern.FindStringSubmatchIndex(sql[at:])
		if found == nil {
			return tokens
		}
		t := Token{Start: at + found[0], End: at + found[1]}
		for found[2+2*t.Kind] < 0 {
			t.Kind++
		}
		t.Text = sql[t.Start:t.End]
		closing := strings.IndexByte(sql[t.Start:], ']')
		switch {
		case t.Kind == String || t.Kind == Name:
			quote := t.Text[:1]
			t.Text = strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
		case brackets && t.Text == "[" && closing > 0:
			t = Token{Name, sql[t.Start+1 : t.Start+closing], t.Start, t.Start + closing + 1}
		}
		if t.Kind != comment {
			tokens = append(tokens, t)
		}
		at = t.End
	}
}

// Is reports whether the token is this keyword or sign.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Sign) && strings.EqualFold(t.Text, text)
}

// Items cuts the list in the parentheses that tokens start with at its commas. It also returns what follows the list.
func Items(tokens []Token) (items [][]Token, rest []Token) {
	depth, start := 0, 1
	for i, t := range tokens {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		}
		if depth == 0 || depth == 1 && t.Is(",") {
			items = append(items, tokens[min(start, i):i])
			start = i + 1
		}
		if depth == 0 {
			return items, tokens[start:]
		}
	}
	return items, nil
}
