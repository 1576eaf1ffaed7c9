package arrow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// NewParquetFolderReader reads the Parquet files under a folder as one table, in the order of their names.
// Folders named as in year=2024 add their columns after those of the files. Close the Reader after use.
func NewParquetFolderReader(name string) (*Reader, error) {
	paths, err := listParts(name)
	if err != nil {
		return nil, err
	}
	f := &parquetFolder{name: name, paths: paths, budget: new(budget)}
	defer f.closePart()
	rows, err := f.readFooters()
	if err != nil {
		return nil, err
	}
	if err := f.readPartitions(); err != nil {
		return nil, err
	}
	r, err := newReader(f.schema, f.next, f.budget)
	if err == nil {
		r.totalRows = rows
		r.close = f.closePart
	}
	return r, err
}

// transactionLogs mark the folders that also hold the files of deleted rows.
var transactionLogs = map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"}

// listParts leaves out what Spark does: names that start with a dot or an underscore, such as _SUCCESS.
func listParts(folder string) (paths []string, err error) {
	padded := map[string]string{}
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
		switch {
		case transactionLogs[name] != "":
			return fault.WithHint(fmt.Errorf("it is a %s table, whose files may hold rows that were deleted", transactionLogs[name]),
				"save its current rows as plain Parquet first")
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case !slices.Contains([]string{".parquet", ".pq", ".parq", ""}, strings.ToLower(filepath.Ext(name))):
			return notParts(fmt.Errorf("it is a folder, and %s in it is not a Parquet file", path))
		default:
			paths = append(paths, path)
			padded[path] = padNumbers(path)
		}
		return nil
	})
	if err == nil && paths == nil {
		err = notParts(errors.New("it is a folder without Parquet files"))
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(padded[a], padded[b]) })
	return paths, err
}

var digitRun = regexp.MustCompile(`\d+`)

// padNumbers makes part-2 sort before part-10.
func padNumbers(path string) string {
	return digitRun.ReplaceAllStringFunc(path, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

func notParts(err error) error {
	return fault.WithHint(err, "name one file, or a folder that holds only the Parquet files of one table")
}

// parquetFolder has one of its files open at a time.
type parquetFolder struct {
	name       string
	paths      []string // from the folder, with slashes
	budget     *budget
	stored     *arrow.Schema // of the columns in the files
	schema     *arrow.Schema // with those of the partitions
	partitions table.Table   // with a row for each file

	at   int // the file that is being read
	file *os.File
	part *parquetFile
}

func (f *parquetFolder) openPart(k int) (err error) {
	f.closePart()
	if f.file, err = os.Open(filepath.Join(f.name, f.paths[k])); err != nil {
		return err
	}
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	f.budget.spent.Store(0)
	if f.part, err = openParquet(io.NewSectionReader(f.file, 0, info.Size()), f.budget); err != nil {
		return fmt.Errorf("%s: %w", f.paths[k], err)
	}
	return nil
}

func (f *parquetFolder) closePart() {
	if f.file != nil {
		f.file.Close()
	}
	f.file, f.part = nil, nil
}

// readFooters settles the types of the stored columns, and counts the rows.
func (f *parquetFolder) readFooters() (rows int64, err error) {
	for k, path := range f.paths {
		if err := f.openPart(k); err != nil {
			return 0, err
		}
		if k == 0 {
			f.stored = f.part.schema
		}
		if f.stored, err = commonSchema(f.stored, f.part.schema); err != nil {
			return 0, notParts(fmt.Errorf("%s differs from the files before it: %w", path, err))
		}
		rows += f.part.footer.NumRows
	}
	return rows, nil
}

// readPartitions skips the columns that the files hold too, as those of Polars do.
func (f *parquetFolder) readPartitions() error {
	first, _ := partitionOf(f.paths[0])
	for _, name := range first {
		if !f.stored.HasField(name) {
			f.partitions.Columns = append(f.partitions.Columns, table.Column{Name: name})
		}
	}
	for _, path := range f.paths {
		names, cells := partitionOf(path)
		if !slices.Equal(names, first) {
			return notParts(fmt.Errorf("%s and %s are partitioned by different columns", f.paths[0], path))
		}
		var row []string
		for _, column := range f.partitions.Columns {
			row = append(row, cells[slices.Index(names, column.Name)])
		}
		f.partitions.Rows = append(f.partitions.Rows, row)
	}
	metadata := f.stored.Metadata()
	if len(f.partitions.Columns) > 0 {
		metadata = without(metadata, columnListKeys...)
	}
	f.schema = arrow.NewSchema(slices.Concat(f.stored.Fields(), partitionFields(&f.partitions)), &metadata)
	return nil
}

func (f *parquetFolder) next() (arrow.RecordBatch, error) {
	for ; f.at < len(f.paths); f.at++ {
		if f.part == nil {
			if err := f.openPart(f.at); err != nil {
				return nil, err
			}
			f.part.schema = f.stored
		}
		record, err := f.part.next()
		if err == nil {
			return f.withPartition(record)
		}
		if err != io.EOF {
			return nil, fmt.Errorf("%s: %w", f.paths[f.at], err)
		}
		f.closePart()
	}
	return nil, io.EOF
}

func (f *parquetFolder) withPartition(record arrow.RecordBatch) (arrow.RecordBatch, error) {
	columns := slices.Clone(record.Columns())
	rows := slices.Repeat([]int{f.at}, int(record.NumRows()))
	for j := range f.partitions.Columns {
		column, err := build(&f.partitions, j, rows, f.schema.Field(len(columns)).Type, nil)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return array.NewRecordBatch(f.schema, columns, record.NumRows()), nil
}
