package report_test

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

const (
	markupName  = `</title><script>document.body.id="ran"</script>`
	markupLevel = `<img src=x>&lt;`
)

// madeUp has a category with markup in it, then numbers with gaps.
func madeUp(seed uint64, rows, columns int) *table.Table {
	t, r := &table.Table{Columns: []table.Column{{Name: markupName}}}, random.New(seed)
	for j := 1; j < columns; j++ {
		t.Columns = append(t.Columns, table.Column{Name: fmt.Sprint("reading ", j)})
	}
	for range rows {
		row := []string{[]string{markupLevel, "plain"}[r.IntN(2)]}
		for range columns - 1 {
			row = append(row, []string{"", fmt.Sprintf("%.2f", r.NormFloat64())}[min(r.IntN(10), 1)])
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func syntheticReport(t *testing.T, rows, columns int) []byte {
	options := evaluate.SyntheticOptions{Holdout: madeUp(3, rows, columns)}
	result, err := evaluate.Synthetic(t.Context(), madeUp(1, rows, columns), madeUp(2, rows, columns), options)
	if err != nil {
		t.Fatal(err)
	}
	var page bytes.Buffer
	curve := []impugen.Checkpoint{{Step: 10, Loss: 2, Validation: 2.1}, {Step: 20, Loss: 1, Validation: 1.4}}
	if err := result.WriteReport(&page, evaluate.ReportOptions{Name: markupName, Curve: curve}); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("CI needs Chromium on the PATH")
	}
	t.Skip("Chromium is not on the PATH")
	return ""
}

// render returns the document as Chromium has it after loading the file.
func render(t *testing.T, page []byte) *html.Node {
	chromium, folder := findChromium(t), t.TempDir()
	file := filepath.Join(folder, "report.html")
	if err := os.WriteFile(file, page, 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(folder, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(file)}
	dom, err := exec.CommandContext(ctx, chromium, append(args, address.String())...).Output()
	if err != nil {
		t.Fatal(err)
	}
	document, err := html.Parse(bytes.NewReader(dom))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func elements(root *html.Node, tag string) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == tag {
			found = append(found, n)
		}
	}
	return found
}

func texts(root *html.Node) (found []string) {
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			found = append(found, n.Data)
		}
	}
	return found
}

func TestTheReportInChromium(t *testing.T) {
	document := render(t, syntheticReport(t, 300, 4))
	var outline []string
	sections := map[string]*html.Node{}
	for _, section := range elements(document, "section") {
		id := section.Attr[0].Val
		sections[id], outline = section, append(outline, fmt.Sprint(id, ":", len(elements(section, "svg"))))
	}
	if got, want := strings.Join(outline, " "), "verdict:0 scores:0 columns:4 associations:3 gaps:1 training:1 privacy:1 notes:0"; got != want {
		t.Fatalf("sections and their figures are\n%s, want\n%s", got, want)
	}
	for id, wanted := range map[string][]string{
		"verdict": {"Close to the real data, with no sign of copying."},
		"scores":  {"Real holdout", "detector_auc", "dpi_mia"},
		"columns": {markupName, markupLevel},
		"privacy": {"Distance checks guarantee nothing."},
	} {
		for _, text := range wanted {
			if !slices.Contains(texts(sections[id]), text) {
				t.Errorf("%s lacks the text %q", id, text)
			}
		}
	}
	for n := range document.Descendants() {
		fetches := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "href" && a.Val[0] != '#' })
		if fetches || n.Type == html.ElementNode && n.Data == "script" {
			t.Errorf("the page has <%s %v>", n.Data, n.Attr)
		}
	}
}

func TestAWideTablesReportStaysSmall(t *testing.T) {
	page := syntheticReport(t, 30, 500)
	if len(page) > 500_000 || !bytes.Contains(page, []byte("Drawn: 96 of 500 columns")) || !bytes.Contains(page, []byte("reading 499")) {
		t.Errorf("the report has %d bytes, or does not account for every column", len(page))
	}
}
