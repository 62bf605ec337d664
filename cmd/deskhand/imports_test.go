package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/deskhand/deskhand/"

// layers runs from the seam to the program. A package, with those below its
// folder, imports only from earlier rows.
var layers = [][]string{
	{"desktop"},
	{"internal/tomlfile", "internal/userdirs", "internal/version"},
	{"receipts", "snapshot"},
	{"permissions"},
	{"capture"},
	{"see"},
	{"act"},
	{"manage"},
	{"bridge"},
	{"internal/command"},
	{"internal/checkup", "internal/cli", "internal/mcp"},
}

var backends = []string{"internal/linux", "internal/macos"}

func within(pkg string) func(string) bool {
	return func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }
}

// place is the listed package that pkg belongs to, and its row or -1.
func place(pkg string) (root string, row int) {
	for row, roots := range layers {
		if at := slices.IndexFunc(roots, within(pkg)); at >= 0 {
			return roots[at], row
		}
	}
	return pkg, -1
}

// fault says why one package may not import another, or is empty.
func fault(from, to string) string {
	fromRoot, fromRow := place(from)
	toRoot, toRow := place(to)
	if backend := slices.IndexFunc(backends, within(from)); backend >= 0 {
		if !within(to)(backends[backend]) && toRow != 0 && toRow != 1 {
			return "a backend stands on the seam alone"
		}
		return ""
	}
	switch {
	case fromRow < 0:
		// The program and test support may import anything.
		return ""
	case slices.ContainsFunc(backends, within(to)):
		return "only the program and tests import a backend"
	case toRow >= fromRow && toRoot != fromRoot:
		return "imports point towards the seam"
	}
	return ""
}

// Reading the source covers every platform's files at once.
func TestImportsPointTowardsTheSeam(t *testing.T) {
	const top = "../.."
	checked := 0
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == top {
			return err
		}
		if entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := strings.TrimPrefix(filepath.Dir(path), top+"/")
		for _, spec := range file.Imports {
			if to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				checked++
				if why := fault(from, to); why != "" {
					t.Errorf("%s imports %s: %s", path, to, why)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestImportRulesRefuse(t *testing.T) {
	for _, edge := range [][2]string{
		{"see", "act"}, {"internal/cli", "internal/mcp"}, {"internal/command", "internal/linux/private"},
		{"internal/linux/x11", "see"}, {"internal/macos", "internal/linux/proc"},
	} {
		if fault(edge[0], edge[1]) == "" {
			t.Errorf("%s may import %s", edge[0], edge[1])
		}
	}
}
