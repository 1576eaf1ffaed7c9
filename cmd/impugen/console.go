package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/impugen/impugen"
)

// console is where a command speaks: results on stdout, all else on stderr.
type console struct {
	stdout, stderr io.Writer
	drawsBars      bool
	quiet          bool
	relay          *replier       // if set, it takes the bars
	notes          []impugen.Note // all so far, whether or not they were shown
}

func newConsole(stdout, stderr *os.File) *console {
	c := &console{stdout: stdout, stderr: stderr, drawsBars: isTerminal(stderr) && os.Getenv("TERM") != "dumb"}
	if isTerminal(stdout) {
		c.stdout = &screen{terminal: stdout}
	}
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// stdoutIsScreen reports whether results go straight to a terminal.
func (c *console) stdoutIsScreen() bool {
	_, ok := c.stdout.(*screen)
	return ok
}

// notef tells the user one line, unless they asked for quiet.
func (c *console) notef(format string, args ...any) {
	if !c.quiet {
		fmt.Fprintln(c.stderr, printable(fmt.Sprintf(format, args...)))
	}
}

// tell is like notef, for lines that are already printable.
func (c *console) tell(lines string) {
	if !c.quiet {
		fmt.Fprint(c.stderr, lines)
	}
}

func writeJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// A screen passes lines of text to a terminal, with nothing in them that could steer it.
type screen struct {
	terminal io.Writer
	held     []byte // the start of a character, or of a CRLF, that the next write ends
}

func (s *screen) Write(p []byte) (int, error) {
	text := append(s.held, p...)
	end := len(text)
	for i := max(end-utf8.UTFMax+1, 0); i < end; i++ {
		if !utf8.FullRune(text[i:]) || string(text[i:]) == "\r" {
			end = i
		}
	}
	s.held = text[end:]
	_, err := io.WriteString(s.terminal, escape(strings.ReplaceAll(string(text[:end]), "\r\n", "\n"), "\n\t"))
	return len(p), err
}
