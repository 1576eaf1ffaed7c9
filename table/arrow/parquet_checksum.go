package arrow

import (
	"bufio"
	"context"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"
)

// verifyChecksums checks each page of a row group that has a checksum, which the library does not.
func verifyChecksums(source io.ReaderAt, group *metadata.RowGroupMetaData) error {
	pages := bufio.NewReader(nil)
	for k := range group.NumColumns() {
		chunk, err := group.ColumnChunk(k)
		if err != nil {
			return err
		}
		start := chunk.DataPageOffset()
		if first := chunk.DictionaryPageOffset(); 0 < first && first < start {
			start = first
		}
		pages.Reset(io.NewSectionReader(source, start, chunk.TotalCompressedSize()))
		if !checksumsMatch(pages) {
			return fmt.Errorf("a page of column %q does not match its checksum", chunk.PathInSchema().String())
		}
	}
	return nil
}

// checksumsMatch stops at what is no page: that is the end, or damage that the library reports.
func checksumsMatch(pages *bufio.Reader) bool {
	protocol := thrift.NewTCompactProtocolConf(&thrift.StreamTransport{Reader: pages}, nil)
	for {
		header, err := readPageHeader(protocol)
		if err != nil {
			return true
		}
		sum := crc32.NewIEEE()
		_, err = io.CopyN(sum, pages, int64(header[pageSizeField]))
		if want, ok := header[pageChecksumField]; ok && (err != nil || sum.Sum32() != uint32(want)) {
			return false
		}
	}
}

// The numbers of two fields of Parquet's PageHeader: compressed_page_size and crc.
const pageSizeField, pageChecksumField = 3, 4

// readPageHeader returns the header's integers by field number.
func readPageHeader(protocol thrift.TProtocol) (map[int16]int32, error) {
	ctx, integers := context.Background(), map[int16]int32{}
	_, err := protocol.ReadStructBegin(ctx)
	for err == nil {
		var kind thrift.TType
		var field int16
		_, kind, field, err = protocol.ReadFieldBegin(ctx)
		switch {
		case err != nil:
		case kind == thrift.STOP:
			return integers, protocol.ReadStructEnd(ctx)
		case kind == thrift.I32:
			integers[field], err = protocol.ReadI32(ctx)
		default:
			err = protocol.Skip(ctx, kind)
		}
	}
	return nil, err
}
