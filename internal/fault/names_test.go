package fault

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachLibraryNode visits the syntax of every file that a program can import.
func eachLibraryNode(t *testing.T, visit func(path string, node ast.Node)) {
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name != "main" {
			for node := range ast.Preorder(file) {
				visit(filepath.ToSlash(path), node)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

const namesFile = "../../internal/fault/names.go"

func TestNoLibraryMessageSpellsAFlagOrACommand(t *testing.T) {
	spelled := regexp.MustCompile(`\W--[a-z]| -[noq]\b|impugen (fit|impute|generate|inspect|mask|evaluate|pool)\b`)
	allowed := 0
	eachLibraryNode(t, func(path string, node ast.Node) {
		literal, ok := node.(*ast.BasicLit)
		switch {
		case !ok || !spelled.MatchString(literal.Value):
		case path == namesFile:
			allowed++
		default:
			t.Errorf("%s: use one of this package's names in %s", path, literal.Value)
		}
	})
	if allowed == 0 {
		t.Error("the search missed the names themselves")
	}
}

func TestEveryGoNameIsAField(t *testing.T) {
	var named, fields []string
	eachLibraryNode(t, func(path string, node ast.Node) {
		if literal, ok := node.(*ast.BasicLit); ok && path == namesFile {
			named = append(named, regexp.MustCompile(`\w*Options\.\w+`).FindAllString(literal.Value, -1)...)
		}
		spec, ok := node.(*ast.TypeSpec)
		if !ok || strings.Contains(path, "/internal/") {
			return
		}
		if structure, ok := spec.Type.(*ast.StructType); ok {
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					fields = append(fields, spec.Name.Name+"."+name.Name)
				}
			}
		}
	})
	for _, name := range named {
		if !slices.Contains(fields, name) {
			t.Errorf("there is no field %s", name)
		}
	}
}
