package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/postgres"
	"github.com/impugen/impugen/table/sqlite"
)

// A DatabaseSink is a database in progress, which nobody sees before Commit. Its errors name it.
type DatabaseSink interface {
	table.DatabaseWriter
	// Check refuses a catalog that could not be written, so that a caller can fail before any long work.
	Check(catalog table.Catalog) error
	Commit() error
	// Abort discards the output. After Commit it does nothing, so it can be deferred.
	Abort()
	// Notes says what had to change to suit the format.
	Notes() []string
}

// HoldsTables reports whether a database can be written under a name: a SQLite file, a URL, a workbook, or a folder, which has no extension.
func HoldsTables(name string) bool {
	return postgresURL.MatchString(name) || isSQLite(name) || isWorkbook(name) || inMemory(name) || namesFolder(name)
}

func namesFolder(name string) bool {
	return !isStandard(name) && formatOf(name).refusal == nil && (isFolder(name) || os.IsPathSeparator(name[len(name)-1]) || filepath.Ext(name) == "" && !isFile(name))
}

// CreateDatabase starts an output of several tables, and fails now if it could not be written.
func CreateDatabase(ctx context.Context, name string, options Options) (DatabaseSink, error) {
	var sink DatabaseSink
	var err error
	isFolder := !postgresURL.MatchString(name) && !inMemory(name) && namesFolder(name)
	switch {
	case !HoldsTables(name):
		return nil, fault.WithHint(fault.Usagef("a database cannot be written to %s", cmp.Or(Display(name), "standard output")),
			"name a SQLite file, a postgres:// URL, a workbook or a folder in %v; or take one table, with %v", fault.Text{Command: "-o", Python: "output="}, fault.Table)
	case options.Format != "" && !isFolder:
		return nil, fault.Usagef("%v applies only to a folder as output", fault.Format)
	case options.Replace && !isSQLite(name) && !isFolder:
		return nil, fault.Usagef("for a whole database, %v applies only to a SQLite file or a folder", fault.Replace)
	case isSameSource(name, options.Input), isFile(name) && IsTableOf(name, options.Input):
		return nil, fault.WithHint(fault.Usagef("%s is the source, which is never written", Display(name)), "choose another name")
	case postgresURL.MatchString(name):
		sink, err = postgres.NewLoader(ctx, name)
	case inMemory(name):
		sink = &memorySink{ctx: ctx, name: name, options: options, tables: table.Tables{}}
	case isFolder:
		sink, err = newFolderSink(ctx, name, options)
	case isSQLite(name):
		sink, err = sqlite.NewLoader(ctx, name, options.Replace)
	default:
		sink, err = newWorkbookSink(name, options)
	}
	if err != nil {
		return nil, named(Display(name), err)
	}
	return namedDatabaseSink{sink, ctx, Display(name)}, nil
}

func isSameSource(output, input string) bool {
	a, errA := os.Stat(output)
	b, errB := os.Stat(input)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

type namedDatabaseSink struct {
	DatabaseSink
	ctx     context.Context
	display string
}

func (s namedDatabaseSink) name(err error) error {
	if err != nil && strings.HasPrefix(err.Error(), s.display) {
		return err
	}
	return named(s.display, err)
}

func (s namedDatabaseSink) Check(c table.Catalog) error { return s.name(s.DatabaseSink.Check(c)) }
func (s namedDatabaseSink) Start(c table.Catalog) error { return s.name(s.DatabaseSink.Start(c)) }

func (s namedDatabaseSink) Write(name string, batch *table.Table) error {
	return cmp.Or(s.ctx.Err(), s.name(s.DatabaseSink.Write(name, batch)))
}

func (s namedDatabaseSink) Commit() error {
	defer s.Abort()
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.name(s.DatabaseSink.Commit())
}

// A folderSink writes a file for each table. They are renamed into place together, once all are whole.
type folderSink struct {
	ctx     context.Context
	folder  string
	made    bool // the folder is new, and is to be removed on failure
	options Options
	names   []string
	sinks   map[string]Sink
}

func newFolderSink(ctx context.Context, folder string, options Options) (*folderSink, error) {
	if options.Format != "" && tableName("a."+options.Format) != "a" {
		return nil, fault.Usagef("%v is csv, csv.gz, tsv, parquet, arrow or xlsx, not %q", fault.Format, options.Format)
	}
	err := os.Mkdir(folder, 0o777)
	s := &folderSink{ctx: ctx, folder: folder, made: err == nil, options: options, sinks: map[string]Sink{}}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, errors.Unwrap(err)
	}
	probe, err := atomicfile.Create(filepath.Join(folder, ".impugen"))
	if err != nil {
		return nil, err
	}
	probe.Abort()
	return s, nil
}

// fileOf keeps a table's own file name, and otherwise escapes what no file name may hold.
func (s *folderSink) fileOf(d table.Definition) string {
	if s.options.Format == "" && d.File != "" && d.File == filepath.Base(d.File) {
		return d.File
	}
	var name strings.Builder
	for i, r := range d.Name {
		if strings.ContainsRune(`/\:*?"<>|`, r) || r < ' ' || i == 0 && r == '.' {
			name.WriteString(cmp.Or(strings.TrimPrefix(url.QueryEscape(string(r)), "."), "%2E"))
		} else {
			name.WriteRune(r)
		}
	}
	return name.String() + "." + cmp.Or(s.options.Format, "csv")
}

// Check protects the files that are there, since the user named only their folder.
func (s *folderSink) Check(catalog table.Catalog) error {
	for _, d := range catalog.Tables {
		file := s.fileOf(d)
		path := filepath.Join(s.folder, file)
		switch {
		case isSameSource(path, s.options.Input):
			return fault.WithHint(fault.Usagef("%s is the source, which is never written", file), "choose another folder")
		case isFile(path) && !s.options.Replace:
			return fault.WithHint(fmt.Errorf("it already has %s", file), "choose another folder, or pass %v to replace the tables' files", fault.Replace)
		}
	}
	return nil
}

func (s *folderSink) Start(catalog table.Catalog) error {
	if err := s.Check(catalog); err != nil {
		return err
	}
	for _, d := range catalog.Tables {
		sink, err := Create(s.ctx, filepath.Join(s.folder, s.fileOf(d)), Options{Delimiter: s.options.Delimiter, Encoding: s.options.Encoding, NoHeader: s.options.NoHeader})
		if err != nil {
			return err
		}
		s.names, s.sinks[d.Name] = append(s.names, d.Name), sink
	}
	return nil
}

func (s *folderSink) Write(name string, batch *table.Table) error { return s.sinks[name].Write(batch) }

func (s *folderSink) Commit() error {
	for _, name := range s.names {
		if err := s.sinks[name].Commit(); err != nil {
			return err
		}
	}
	s.made = false
	return nil
}

func (s *folderSink) Abort() {
	for _, sink := range s.sinks {
		sink.Abort()
	}
	if s.made {
		os.Remove(s.folder)
	}
}

func (s *folderSink) Notes() (notes []string) {
	for _, name := range s.names {
		for _, note := range s.sinks[name].Notes() {
			notes = append(notes, fmt.Sprintf("table %q: %s", name, note))
		}
	}
	return notes
}

// A memorySink hands tables to another program: a line of JSON with each one's name and size, and then its Arrow stream.
// They also stay in Options.Memory, where OpenDatabase finds them.
type memorySink struct {
	ctx     context.Context
	name    string
	options Options
	catalog table.Catalog
	tables  table.Tables
}

func (*memorySink) Check(table.Catalog) error { return nil }
func (*memorySink) Abort()                    {}
func (*memorySink) Notes() []string           { return nil }

func (s *memorySink) Start(catalog table.Catalog) error {
	s.catalog = catalog
	return s.tables.Start(catalog)
}

func (s *memorySink) Write(name string, batch *table.Table) error { return s.tables.Write(name, batch) }

func (s *memorySink) Commit() error {
	for _, d := range s.catalog.Tables {
		var stream bytes.Buffer
		sink, err := Create(s.ctx, memoryPrefix+d.Name, Options{Stdout: &stream})
		if err != nil {
			return err
		}
		if err := cmp.Or(sink.Write(s.tables[d.Name]), sink.Commit()); err != nil {
			return err
		}
		header, _ := json.Marshal(map[string]any{"name": d.Name, "size": stream.Len()})
		if _, err := s.options.Stdout.Write(slices.Concat(header, []byte("\n"), stream.Bytes())); err != nil {
			return err
		}
		s.options.Memory[s.name+"/"+d.Name] = stream.Bytes()
	}
	return nil
}
