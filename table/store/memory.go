package store

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/impugen/impugen/table/arrow"
)

// memoryPrefix starts a name that stands for bytes in memory. No path or argument can hold it.
const memoryPrefix = "\x00"

func inMemory(name string) bool { return strings.HasPrefix(name, memoryPrefix) }

// memoryFormat is the Arrow IPC stream, in which tables cross to and from another program.
var memoryFormat = format{
	database: true,
	open: func(_ context.Context, in *input, o Options) (reader, error) {
		data := bytes.NewReader(o.Memory[in.name])
		r, err := arrow.NewIPCReader(data, data.Size())
		return arrowReader{r}, err
	},
	create: func(_ context.Context, _ string, o Options) (Sink, error) {
		return createFile("-", o, func(out io.Writer) writer { return arrow.NewIPCStreamWriter(out) })
	},
}
