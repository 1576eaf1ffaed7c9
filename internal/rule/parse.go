package rule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/impugen/impugen/internal/fault"
)

// statement is one of the parts that "and" joins in what a user wrote.
type statement struct {
	text string
	tree ast.Node
	source
}

// source is all that the user wrote. Positions in a tree count its characters.
type source struct {
	what  string // "rule" or "condition"
	runes []rune
}

const maxStatementLength = 1 << 16

// CheckSyntax reports what is wrong with rules or conditions whatever the table.
func CheckSyntax(origin Origin, texts []string) error {
	for _, text := range texts {
		if _, err := parse(text, origin); err != nil {
			return err
		}
	}
	return nil
}

func parse(text string, origin Origin) ([]statement, error) {
	s := source{"rule", []rune(text)}
	if origin == Condition {
		s.what = "condition"
	}
	if len(s.runes) > maxStatementLength || strings.TrimSpace(text) == "" {
		return nil, fault.Usagef("a %s must have from 1 to %d characters", s.what, maxStatementLength)
	}
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil {
		return nil, s.syntaxError(err)
	}
	if _, err := parser.Parse(s.withTernary(tokens)); err != nil {
		return nil, s.syntaxError(err)
	}
	var statements []statement
	for _, part := range splitAtAnd(tokens) {
		tree, err := parser.Parse(s.withTernary(part))
		if err != nil {
			return nil, s.syntaxError(err)
		}
		written := string(s.runes[part[0].From:part[len(part)-1].To])
		statements = append(statements, statement{written, tree.Node, s})
	}
	return statements, nil
}

// splitAtAnd divides tokens at each "and" that no other operator encloses.
func splitAtAnd(tokens []lexer.Token) (parts [][]lexer.Token) {
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t lexer.Token) bool { return t.Is(lexer.EOF) })
	depth, start := 0, 0
	for i, token := range tokens {
		switch {
		case token.Is(lexer.Bracket, "(", "[", "{"):
			depth++
		case token.Is(lexer.Bracket):
			depth--
		case depth == 0 && token.Is(lexer.Operator, "or", "||", "?", "if", "let", ";", "|"):
			return [][]lexer.Token{tokens}
		case depth == 0 && token.Is(lexer.Operator, "and", "&&"):
			parts = append(parts, tokens[start:i])
			start = i + 1
		}
	}
	return append(parts, tokens[start:])
}

// withTernary spells tokens in their places, with "if A then B else C" as "(A)?(B):(C)".
func (s source) withTernary(tokens []lexer.Token) string {
	text, ending := slices.Repeat([]rune{' '}, len(s.runes)), ""
	hasThen := tokens[0].Is(lexer.Operator, "if") && slices.ContainsFunc(tokens, func(t lexer.Token) bool { return t.Is(lexer.Identifier, "then") })
	for i, token := range tokens {
		switch {
		case token.Is(lexer.EOF):
		case hasThen && i == 0:
			copy(text[token.From:], []rune("("))
		case hasThen && ending == "" && token.Is(lexer.Identifier, "then"):
			copy(text[token.From:], []rune(")?("))
			ending = "):true"
		case ending == "):true" && token.Is(lexer.Operator, "else"):
			copy(text[token.From:], []rune("):("))
			ending = ")"
		default:
			copy(text[token.From:], s.runes[token.From:token.To])
		}
	}
	return string(text) + ending
}

func (s source) syntaxError(err error) error {
	located, ok := errors.AsType[*file.Error](err)
	if !ok {
		return fault.Usagef("%s %q: %v", s.what, string(s.runes), err)
	}
	at, problem := min(located.From, len(s.runes)), located.Message
	word := string(s.runes[at:min(max(located.To, at), len(s.runes))])
	if strings.Contains(problem, "EOF") || at == len(s.runes) {
		at, problem = len(s.runes), "it ends too soon"
	} else if strings.HasPrefix(problem, "unexpected token") {
		problem = fmt.Sprintf("%q is out of place", word)
	}
	hint := "put text and dates in quotes, and a column name that has spaces or signs in `backticks`"
	switch strings.ToLower(word) {
	case "=":
		hint = "compare with =="
	case "and", "or", "not", "in":
		hint = "and, or, not and in are written in lower case, with something on each side"
	case "&", "|":
		hint = "join parts with and, or with or"
	case ",":
		hint = "write a list in square brackets, as in stars in [1, 2]"
	case "is":
		hint = "a gap is written nil, as in end == nil"
	case "between":
		hint = "write a range as 18 <= age <= 65"
	}
	return fault.WithHint(s.errorAt(at, "%s", problem), "%s", hint)
}

// errorAt is a usage error that marks a place in the text.
func (s source) errorAt(at int, format string, args ...any) error {
	return fault.Usagef("%s: %s", s.place(at), fmt.Sprintf(format, args...))
}

func (s source) place(at int) string {
	const shown = 60
	before := string(s.runes[max(at-shown, 0):at])
	after := string(s.runes[at:min(at+shown, len(s.runes))])
	return fmt.Sprintf("%s '%s▸%s', at character %d", s.what, before, after, at+1)
}

var plainName = regexp.MustCompile(`^[\p{L}_][\p{L}\d_]*$`)

var keywords = strings.Fields("and or not in if then else let true false nil matches contains startsWith endsWith")

// spellName writes the name of a column as a statement takes it.
func spellName(names []string, column int) string {
	name := strings.TrimSpace(names[column])
	for j, other := range names {
		if j != column && strings.TrimSpace(other) == name || name == "" || strings.ContainsAny(name, "`\r\n") {
			return "`#" + strconv.Itoa(column+1) + "`"
		}
	}
	if plainName.MatchString(name) && !slices.Contains(keywords, name) {
		return name
	}
	return "`" + name + "`"
}
