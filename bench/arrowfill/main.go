// Arrowfill prints the seconds that the Go API takes to fill an Arrow file in memory, for bench/frames.py.
//
//	arrowfill MODEL TABLE.arrow
package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table/arrow"
)

func main() {
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(modelName, tableName string) error {
	model, err := impugen.Load(modelName)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(tableName)
	if err != nil {
		return err
	}
	start := time.Now()
	gaps, err := arrow.NewIPCReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	filled := arrow.NewIPCStreamWriter(new(bytes.Buffer))
	_, err = model.Impute(context.Background(), filled, gaps, impugen.ImputeOptions{})
	err = cmp.Or(err, filled.Close())
	fmt.Println(time.Since(start).Seconds())
	return err
}
