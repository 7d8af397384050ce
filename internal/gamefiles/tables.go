package gamefiles

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/luatoken"
	"github.com/gamehost/gamehost/internal/sheet"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/internal/textfile"
)

// A spreadsheet is in a snapshot only if a script names it, and goes to clients only if a script that they get does.
// A game folder may hold others, such as a budget, which are never opened. Each worksheet of a workbook that
// is named is a file of its own, "scripts/game.xlsx[Items]", so the other worksheets stay on the disk too.

// StandardText has the words of scripts/std. It is in every snapshot that has std.
const StandardText = "scripts/std/text.csv"

// tableName is a spreadsheet by its path in the game. The worksheet is empty for the first one.
type tableName struct {
	file, worksheet string
	isTranslations  bool
}

func (n tableName) path() string {
	if n.worksheet == "" {
		return n.file
	}
	return n.file + "[" + n.worksheet + "]"
}

// sheetFileOf returns the spreadsheet that a path in a snapshot comes from, or "". No worksheet's name has brackets.
func sheetFileOf(path string) string {
	if i := strings.LastIndex(path, "["); i >= 0 && strings.HasSuffix(path, "]") {
		path = path[:i]
	}
	if !sheet.IsFile(path) {
		return ""
	}
	return path
}

// TablePath returns the spreadsheet that a script means by File and Sheet, and where a snapshot has its cells.
func TablePath(script, file, worksheet string) (spreadsheet, inSnapshot string, err error) {
	name, err := resolveTable(script, file, worksheet)
	return name.file, name.path(), err
}

func resolveTable(script, written, worksheet string) (tableName, error) {
	file := norm.NFC.String(strings.ReplaceAll(written, `\`, "/"))
	name := tableName{file: path.Join(path.Dir(script), file), worksheet: norm.NFC.String(worksheet)}
	switch {
	case !sheet.IsFile(file):
		return name, fmt.Errorf("%.200q is no sheet that can be read; save it as .csv, .tsv or .xlsx", written)
	case path.IsAbs(file) || strings.Contains(file, ":") || checkPath(name.file) != nil:
		return name, fmt.Errorf("%.200q is outside the game's folder; a sheet's path is relative to the script that names it", written)
	case slices.ContainsFunc(strings.Split(name.file, "/"), isIgnored):
		return name, fmt.Errorf("%.200q is hidden: no name in a sheet's path may start with a dot, # or ~", written)
	case worksheet != "" && !sheet.IsWorkbook(file):
		return name, fmt.Errorf("only a workbook has a Sheet, and %.200q is not one", written)
	case strings.ContainsAny(worksheet, "[]/") || checkPath(name.path()) != nil:
		return name, fmt.Errorf("no worksheet can be named %.60q", worksheet)
	}
	return name, nil
}

// tablesIn finds each DataTable{ File = "…" } and AddTranslations{ File = "…" } that a script has written out.
func tablesIn(script string, source []byte) (names []tableName) {
	text, _ := textfile.Decode(source) // the compiler reports what is wrong with a script
	if !strings.Contains(text, "File") || !strings.Contains(text, "DataTable") && !strings.Contains(text, "AddTranslations") {
		return nil
	}
	tokens := luatoken.Scan(text, 1)
	for i, token := range tokens {
		if token.Text != "DataTable" && token.Text != "AddTranslations" {
			continue
		}
		table := tokens[i+1:]
		if len(table) > 0 && table[0].Text == "(" {
			table = table[1:]
		}
		if len(table) == 0 || table[0].Text != "{" {
			continue
		}
		if name, err := resolveTable(script, stringField(table, "File"), stringField(table, "Sheet")); err == nil {
			name.isTranslations = token.Text == "AddTranslations"
			names = append(names, name)
		}
	}
	return names
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`)

// stringField returns the value of a table's field if that is one quoted string, and otherwise "".
func stringField(table []luatoken.Token, name string) string {
	entry := luatoken.Entry(table, name)
	if len(entry) != 3 || len(entry[2].Text) < 2 || strings.IndexAny(entry[2].Text, `"'`) != 0 {
		return ""
	}
	quoted := entry[2].Text
	return unescaper.Replace(quoted[1 : len(quoted)-1])
}

// TranslationSheets returns where the snapshot has the sheets that public scripts add as translations.
func (f *Files) TranslationSheets() (paths []string) {
	for _, script := range f.orEmpty().paths {
		for _, name := range f.byPath[script].tables {
			if name.isTranslations && !f.IsPrivate(script) && !f.IsPrivate(name.path()) && !slices.Contains(paths, name.path()) {
				paths = append(paths, name.path())
			}
		}
	}
	return paths
}

func newTable(name tableName, saved []byte) file {
	return newFile(sheet.Import(name.file, name.worksheet, saved))
}

// addTables adds the sheets that scripts name. Where read finds none, the snapshot keeps what it has.
func (c *collector) addTables(read func(tableName) (file, bool)) {
	names, isPublic := map[string]tableName{}, map[string]bool{StandardText: true}
	var used budget
	for _, script := range c.sources.paths {
		_ = used.add(script, int64(len(c.byPath[script].data))) // the sources are within the limits
		for _, name := range c.sources.byPath[script].tables {
			names[name.path()] = name
			isPublic[name.path()] = isPublic[name.path()] || !c.sources.IsPrivate(script)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(names)) {
		table, found := read(names[path])
		if !found {
			continue
		}
		if err := used.add(path, int64(len(table.data))); err != nil {
			table = newFile(sheet.Unreadable(strings.TrimPrefix(err.Error(), path+": ")))
		}
		c.byPath[path] = table
	}
	c.linked = slices.DeleteFunc(slices.Clone(c.linked), func(path string) bool { return sheetFileOf(path) != "" })
	for path, table := range c.byPath {
		if sheetFileOf(path) != "" && !isPrivateByName(path) && (table.leadsToPrivate || !isPublic[path]) {
			c.linked = append(c.linked, path)
		}
	}
}

// findTable gives a sheet that is missing or damaged the reason in place of its cells. That is an error only for
// the script that reads it.
func (d *diskAssets) findTable(name tableName) (file, bool) {
	found, ok := d.find(name.file)
	if !ok && d.sources.Has(name.path()) {
		return file{}, false
	}
	if !ok {
		siblings := d.listings[filepath.Join(d.walker.root, filepath.FromSlash(path.Dir(name.file)))]
		siblings = slices.DeleteFunc(slices.Clone(siblings), func(other string) bool { return !sheet.IsFile(other) || isIgnored(other) })
		return newFile(sheet.Unreadable("there is no such file" + suggest.Hint(path.Base(name.file), siblings))), true
	}
	table := d.previous.byPath[name.path()]
	if !table.stamp.matches(found.info) {
		table = readTable(name, found)
	}
	table.leadsToPrivate = d.walker.leadsToPrivate(found)
	return table, true
}

func readTable(name tableName, found foundFile) file {
	if !sheet.IsFile(found.disk) {
		return newFile(sheet.Unreadable("it is a link to another kind of file"))
	}
	settled := time.Since(found.info.ModTime()) > clockGrain
	var saved []byte
	source, err := os.Open(found.disk)
	if err == nil {
		defer source.Close()
		saved, err = io.ReadAll(io.LimitReader(source, MaxFileSize+1))
	}
	if err != nil {
		return newFile(sheet.Unreadable(strings.TrimPrefix(pathError(name.file, err).Error(), name.file+": ")))
	}
	table := newTable(name, saved)
	if settled {
		table.stamp = stamp{found.info}
	}
	return table
}
