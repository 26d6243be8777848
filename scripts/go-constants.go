// Prints what go/types makes of a module's integer constants, for check-constants.py.
//
// usage: go run go-constants.go [-iota] MODULE_FOLDER
//
// Imports are read from the module, its vendor folder and the toolchain's standard library.
package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var onlyIota = flag.Bool("iota", false, "print only the declarations that use iota")

type module struct {
	root, name string
	files      *token.FileSet
	checked    map[string]*types.Package
}

func main() {
	flag.Parse()
	root, err := filepath.EvalSymlinks(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		log.Fatal(err)
	}
	name := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1]
	m := module{root, string(name), token.NewFileSet(), map[string]*types.Package{}}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			m.check(path)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}

func (m module) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	folders := []string{filepath.Join(m.root, "vendor", path), filepath.Join(build.Default.GOROOT, "src", path)}
	if below, isOwn := strings.CutPrefix(path+"/", m.name+"/"); isOwn {
		folders = []string{filepath.Join(m.root, below)}
	}
	for _, folder := range folders {
		if folder, err := filepath.EvalSymlinks(folder); err == nil {
			if found := m.check(folder); found != nil {
				return found, nil
			}
		}
	}
	return nil, fmt.Errorf("no package %s", path)
}

// check reads a package once, and prints its constants if it lies within the module.
func (m module) check(folder string) *types.Package {
	if known, isChecked := m.checked[folder]; isChecked {
		return known
	}
	m.checked[folder] = nil
	listing, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil
	}
	var files []*ast.File
	for _, name := range listing.GoFiles {
		if file, err := parser.ParseFile(m.files, filepath.Join(folder, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	isOwn := strings.HasPrefix(folder, m.root)
	// A constant that an error touches has no value, and is left out.
	config := types.Config{Importer: m, IgnoreFuncBodies: !isOwn, Error: func(error) {}}
	info := types.Info{Defs: map[*ast.Ident]types.Object{}}
	m.checked[folder], _ = config.Check(folder, m.files, files, &info)
	if isOwn {
		for _, file := range files {
			m.print(file, info)
		}
	}
	return m.checked[folder]
}

func (m module) print(file *ast.File, info types.Info) {
	for node := range ast.Preorder(file) {
		block, isDeclaration := node.(*ast.GenDecl)
		if !isDeclaration || block.Tok != token.CONST {
			continue
		}
		rows, usesIota := "", false
		for node := range ast.Preorder(block) {
			name, _ := node.(*ast.Ident)
			usesIota = usesIota || name != nil && name.Name == "iota"
			found, _ := info.Defs[name].(*types.Const)
			if found != nil && found.Name() != "_" && found.Val().Kind() == constant.Int {
				at := m.files.PositionFor(name.Pos(), false)
				path, _ := filepath.Rel(m.root, at.Filename)
				typeName := types.TypeString(found.Type(), func(*types.Package) string { return "" })
				rows += fmt.Sprintf("%s\t%d\t%s\t%s\t%s\n", path, at.Line, name.Name, typeName, found.Val().ExactString())
			}
		}
		if usesIota || !*onlyIota {
			fmt.Print(rows)
		}
	}
}
