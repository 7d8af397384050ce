package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/gamehost/gamehost/"

// mayImport gives, for each top folder, the other top folders that its packages may import.
var mayImport = map[string][]string{
	"cmd":         {"host", "scripting", "net", "runtime", "internal", "scripts", "experiences"},
	"host":        {"scripting", "net", "runtime", "internal", "scripts", "experiences", "assets"},
	"scripting":   {"runtime", "internal", "scripts"},
	"net":         {"runtime", "internal"},
	"runtime":     {"internal"},
	"internal":    {},
	"scripts":     {},
	"experiences": {},
	"assets":      {},
	"source.go":   {},
	"tests":       {"host", "scripting", "net", "runtime", "internal", "scripts", "experiences"},
}

var (
	luaPackages    = []string{"github.com/yuin/gopher-lua"}
	socketPackages = []string{"net", "crypto/tls", "golang.org/x/net", "github.com/panjf2000/gnet", "github.com/gobwas/ws"}
	// These parse addresses and open nothing.
	addressPackages = []string{"net/netip", "net/url"}
)

func isUnder(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

func topFolder(file string) string {
	top, _, _ := strings.Cut(file, "/")
	return top
}

// whyMisplaced returns what is wrong with where a Go file lies, or "".
func whyMisplaced(file string) string {
	if dir := path.Dir(file); dir == "runtime" || dir == "net" {
		return dir + "/ holds only folders"
	}
	if _, known := mayImport[topFolder(file)]; !known {
		return "its top folder has no rule in mayImport"
	}
	return ""
}

// whyForbidden returns what is wrong with one import of a file, or "".
func whyForbidden(file, imported string) string {
	top, isTest := topFolder(file), strings.HasSuffix(file, "_test.go")
	if own, ok := strings.CutPrefix(imported, module); ok {
		if target := topFolder(own); target != top && !slices.Contains(mayImport[top], target) {
			return top + "/ may not import " + target + "/"
		}
		return ""
	}
	switch {
	case (top == "scripts" || top == "experiences" || top == "assets" || top == "source.go") && !isTest && imported != "embed" && imported != "io/fs":
		return top + "/ only embeds files"
	case isUnder(imported, luaPackages...) && top != "scripting":
		return "only scripting/ knows Lua"
	case isUnder(imported, "github.com/xuri") && !isUnder(file, "host/internal/workbook"):
		return "only host/internal/workbook opens workbooks"
	case isUnder(imported, socketPackages...) && !isUnder(imported, addressPackages...) &&
		isUnder(file, "runtime", "internal", "scripting", "net/session", "net/replication") && !isTest:
		return "this package knows no sockets"
	}
	return ""
}

func TestImportsRunOneWay(t *testing.T) {
	repository, checked := os.DirFS(".."), 0
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (name[0] == '.' || name == "testdata" || name == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(file) != ".go" {
			return nil
		}
		checked++
		return checkFile(t, file)
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

// checkFile parses the source itself, so that files for other systems are checked too.
func checkFile(t *testing.T, file string) error {
	if why := whyMisplaced(file); why != "" {
		t.Errorf("%s: %s", file, why)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.ImportsOnly)
	if err != nil {
		return err
	}
	for _, spec := range parsed.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			return err
		}
		if why := whyForbidden(file, imported); why != "" {
			t.Errorf("%s imports %s: %s", file, imported, why)
		}
	}
	return nil
}

func TestTheBrowserClientOpensNoWorkbooks(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../host/internal/web/client")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	if err != nil || !strings.Contains(string(packages), "internal/sheet") {
		t.Fatalf("%v\n%s", err, packages)
	}
	if found := regexp.MustCompile(`.*(xuri|workbook|archive/zip).*`).FindAll(packages, -1); found != nil {
		t.Errorf("it links %s", found)
	}
}

func TestTheImportRulesCatchViolations(t *testing.T) {
	for _, bad := range [][2]string{
		{"runtime/engine/a.go", module + "scripting"},
		{"runtime/engine/a.go", "github.com/yuin/gopher-lua/parse"},
		{"runtime/engine/a.go", "net/http"},
		{"net/session/a.go", "github.com/panjf2000/gnet/v2"},
		{"net/replication/a_test.go", module + "scripting"},
		{"scripting/a.go", module + "net/session"},
		{"internal/suggest/a.go", module + "runtime/geom"},
		{"internal/sheet/a.go", "github.com/xuri/excelize/v2"},
		{"scripts/embed.go", "os"},
		{"host/a.go", module + "cmd/gamehost"},
	} {
		if whyForbidden(bad[0], bad[1]) == "" {
			t.Errorf("%s may import %s", bad[0], bad[1])
		}
	}
	for _, file := range []string{"runtime/a.go", "net/a.go", "util/a.go", "main.go"} {
		if whyMisplaced(file) == "" {
			t.Errorf("%s is allowed", file)
		}
	}
}
