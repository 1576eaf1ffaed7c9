package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var codeBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

// TestTutorial follows the page: it runs each sh block, saves the yaml block, and
// looks for each text block in the output of the commands before it.
func TestTutorial(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the tutorial needs a Unix shell")
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join("../../docs", name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	folder := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("messy.csv", read("messy.csv"))

	blocks := codeBlock.FindAllStringSubmatch(read("tutorial.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code blocks")
	}
	var output []byte
	for _, block := range blocks {
		switch language, text := block[1], block[2]; language {
		case "sh":
			shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
			shell.Dir = folder
			var err error
			if output, err = shell.CombinedOutput(); err != nil {
				t.Fatalf("%s%v\n%s", text, err, output)
			}
		case "yaml":
			save("schema.yaml", text)
		case "text", "text varies":
			if !outputPattern(text, language == "text varies").Match(output) {
				t.Errorf("the page shows:\n%s\nbut the output is:\n%s", text, output)
			}
		default:
			t.Errorf("a block is marked %q, so nothing checks it", language)
		}
	}
}

// outputPattern matches whole lines, where … stands for what the page leaves out.
// If the numbers vary from one CPU to another, only their count of digits must agree.
func outputPattern(shown string, varies bool) *regexp.Regexp {
	pattern := strings.NewReplacer("\n…\n", "\n(.*\n)*", "…", ".*").Replace(regexp.QuoteMeta(shown))
	if varies {
		pattern = regexp.MustCompile(`\d`).ReplaceAllLiteralString(pattern, `\d`)
	}
	return regexp.MustCompile("(?m)^" + pattern)
}
