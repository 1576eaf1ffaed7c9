package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)|<img src="([^"]+)"`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	top, _ := filepath.Glob("../*.md")
	for _, page := range append(top, pages(t)...) {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			target := match[1] + match[2]
			if strings.Contains(target, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(target, "#")
			file := page
			if name != "" {
				file = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, file)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, target)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	_, manual, _ := strings.Cut(prose(t, "../README.md"), "## Manual")
	for _, page := range pages(t) {
		if !strings.Contains(manual, "(docs/"+page+")") {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}

func pages(t *testing.T) []string {
	names, _ := filepath.Glob("*.md")
	if len(names) == 0 {
		t.Fatal("found no pages")
	}
	return names
}

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors names each heading as GitHub does.
func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
