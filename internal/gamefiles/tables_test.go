package gamefiles

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func folderWith(t *testing.T, contents map[string]string) Folder {
	t.Helper()
	root := t.TempDir()
	for name, content := range contents {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Folder{Root: root}
}

func sheetsOf(files *Files) []string {
	return slices.DeleteFunc(files.Paths(), func(path string) bool { return sheetFileOf(path) == "" })
}

func TestOnlyTheSheetsThatScriptsNameAreRead(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"scripts/items.lua": `-- Made from "pay.csv", and once DataTable{ File = "pay.csv" }.
			local old = DataTable{ Fields = { File = "" }, Rows = { a = { File = "pay.csv" } } }
			local help = [[DataTable{ File = "pay.csv" }]]
			local outside = DataTable{ File = "../../pay.csv" }
			return DataTable({ Fields = {}, File = 'sheets\\Items.CSV' }), DataTable{ File = "link.csv" }`,
		"scripts/sheets/items.csv": "a", "scripts/sheets/~$items.csv": "lock", "scripts/sheets/.~lock.items.csv#": "lock",
		"scripts/pay.csv": strings.Repeat("x", MaxFileSize+1), "experiences/budget.xlsx": "damaged", "scripts/server/odds.csv": "b",
	})
	if err := os.Symlink("server/odds.csv", filepath.Join(folder.Root, "scripts/link.csv")); err != nil {
		t.Skip(err)
	}
	files, err := folder.Read(nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := sheetsOf(files); !slices.Equal(got, []string{"scripts/link.csv", "scripts/sheets/Items.CSV"}) {
		t.Errorf("the server has %q", got)
	}
	edited, _ := files.With(map[string][]byte{"scripts/other.lua": {}})
	for _, files := range []*Files{files, edited} {
		if got := sheetsOf(files.Public()); !slices.Equal(got, []string{"scripts/sheets/Items.CSV"}) {
			t.Errorf("a client has %q", got)
		}
	}
}

func TestAnEmbeddedGameHasItsSheets(t *testing.T) {
	folder := folderWith(t, map[string]string{"scripts/a.lua": `DataTable{ File = "a.csv" }`, "scripts/a.csv": "a", "scripts/b.csv": "b"})
	for at, dir := range map[string]string{".": folder.Root, "scripts": filepath.Join(folder.Root, "scripts")} {
		files, err := FromFS(os.DirFS(dir), at)
		if got := sheetsOf(files.Public()); err != nil || !slices.Equal(got, []string{"scripts/a.csv"}) {
			t.Errorf("at %s it has %q: %v", at, got, err)
		}
	}
}
