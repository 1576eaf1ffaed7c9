package table_test

import (
	"log"
	"os"
	"strings"

	"github.com/impugen/impugen/table"
)

func Example() {
	r, err := table.NewCSVReader(strings.NewReader("city;price\n\"Lyon\";1,10\nNice;\n"), table.CSVOptions{})
	if err != nil {
		log.Fatal(err)
	}
	t, err := table.ReadAll(r)
	if err != nil {
		log.Fatal(err)
	}
	t.Fill(1, 1, "2,50")
	if err := table.NewCSVWriter(os.Stdout).Write(t); err != nil {
		log.Fatal(err)
	}
	// Output:
	// city;price
	// "Lyon";1,10
	// Nice;2,50
}
