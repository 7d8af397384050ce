package tests

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASavedSheetIsLiveOnClientsAndInTheRecording(t *testing.T) {
	t.Parallel()
	workbook, err := os.ReadFile("../host/internal/workbook/testdata/gnumeric.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	folder, recordings := t.TempDir(), t.TempDir()
	save(t, folder, map[string]string{
		"scripts/items.lua": `local fields = { Title = "", Damage = Type.Int, Weight = 1.0, Rare = false }
			local sheet, book = DataTable{ File = "items.csv", Fields = fields }, DataTable{ File = "book.xlsx", Fields = fields }
			print("damage", sheet.sword.Damage, book.axe.Damage)`,
		"scripts/items.csv":    "Name,Damage\nsword,12\n",
		"scripts/book.xlsx":    string(workbook),
		"experiences/main.lua": `require("items") return Experience{}`,
	})
	server, address := serve(t, folder, "main", "--record", recordings)
	client := start(t, t.TempDir(), "join", address)
	client.await(`damage\s+12\s+1200`)

	// A spreadsheet program keeps lock files beside a sheet, and saves it under another name first.
	save(t, folder, map[string]string{"scripts/~$book.xlsx": "lock", "scripts/.~lock.items.csv#": "lock", "scripts/A1B2.tmp": "Name;Damage\r\nsword;30\r\n"})
	if err := os.Rename(filepath.Join(folder, "scripts/A1B2.tmp"), filepath.Join(folder, "scripts/items.csv")); err != nil {
		t.Fatal(err)
	}
	client.await(`damage\s+30\s+1200`)

	save(t, folder, map[string]string{"scripts/book.xlsx": string(workbook[:len(workbook)/2])})
	server.await(`scripts/book.xlsx: the workbook is cut short`)
	save(t, folder, map[string]string{"scripts/book.xlsx": string(workbook), "scripts/items.csv": "Name,Damage\nsword,45\n"})
	client.await(`damage\s+45\s+1200`)

	server.signal(syscall.SIGTERM)
	server.awaitExit(0)
	files, _ := filepath.Glob(filepath.Join(recordings, "*.rec"))
	if len(files) != 1 {
		t.Fatalf("it recorded %q", files)
	}
	replay := start(t, t.TempDir(), "replay", files[0])
	replay.await(`(?s)damage\s+12\s+1200.*damage\s+30\s+1200.*damage\s+45\s+1200`)
	replay.awaitExit(0)
}

func TestCheckFollowsSheetsAndTranslations(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"scripts/items.lua": `return DataTable{ File = "items.csv", Fields = { Title = Type.Text, Icon = Type.Asset } }`,
		"scripts/items.csv": "Name,Title,Icon\nsword,item.swrod,sword.png\n",
		"scripts/loot.lua":  `return DataTable{ File = "loot.csv", Fields = { Item = Type.Row{ Table = "items" } } }`,
		"scripts/loot.csv":  "Name,Item\nchest,sord\n",
		"scripts/lines.lua": "return function(won)\n" +
			"  print(Text(won and 'item.sword' or 'lost'))\n" +
			"  print(Text('found', { Cuont = 1 }))\n" +
			"  print(Text('found', { Count = 1 }), Text('std.goal', { Score = 1 }), Text('item.' .. won))\n" +
			"end",
		"experiences/text.csv": "Key,en,ru\n" +
			"item.sword,Sword,\n" +
			`found,{Count} found,"{Count, plural, one {#} few {#} other {#}}"` + "\n" +
			"std.goal,,{Scor}\n" +
			"std.helth,,Здоровье\n",
		"experiences/main.lua": `return Experience{ Actions = { Action.AddTranslations{ File = "text.csv" } } }`,
	})
	check := start(t, folder, "check")
	check.awaitExit(1)
	wanted := []string{
		`experiences/text.csv:2: warning: row 2, column C (ru): "item.sword" is not translated`,
		`experiences/text.csv:3: warning: row 3, column C (ru): a plural lacks the case many {…}, which ru uses for 0`,
		`experiences/text.csv:4: row 4, column C (ru): the text has no argument {Scor}; did you mean "Score"?`,
		`experiences/text.csv:5: warning: row 5, column A (Key): gamehost has no text "std.helth"; did you mean "std.health"?`,
		`experiences/text.csv:5: warning: row 5, column B (en): "std.helth" is not translated`,
		`scripts/items.csv:2: row 2, column B (Title): no sheet of translations has words for the key "item.swrod"; did you mean "item.sword"?`,
		`scripts/items.csv:2: warning: row 2, column C (Icon): there is no file "assets/sword.png"`,
		`scripts/lines.lua:2: no sheet of translations has words for the key "lost"`,
		`scripts/lines.lua:3: the text "found" needs the argument Count, which is not given`,
		`scripts/lines.lua:3: warning: the text "found" has no {Cuont} in any language; did you mean "Count"?`,
		`scripts/loot.csv:2: row 2, column B (Item): the table "items" has no row "sord"; did you mean "sword"?`,
	}
	for _, want := range wanted {
		if !strings.Contains(check.text(), want) {
			t.Errorf("it does not say %s", want)
		}
	}
	if found := strings.Count(check.text(), ".csv:") + strings.Count(check.text(), ".lua:"); found != len(wanted) || t.Failed() {
		t.Errorf("it says:\n%s", check.text())
	}
}
