package tests

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/testpostgres"
)

func openDatabase(t *testing.T, driver, at string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, at)
	noError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func queryRows(t *testing.T, db *sql.DB, query string) (all [][]any) {
	t.Helper()
	rows, err := db.Query(query)
	noError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	noError(t, err)
	for rows.Next() {
		row, into := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		noError(t, rows.Scan(into...))
		all = append(all, row)
	}
	noError(t, rows.Err())
	return all
}

// copyToPostgres makes the tables that a release would have, since it gives both databases the same statements.
// SQLite keeps those in its file.
func copyToPostgres(t *testing.T, from, to *sql.DB) {
	for _, object := range queryRows(t, from, `SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid`) {
		_, err := to.Exec(object[2].(string))
		if noError(t, err); object[0] != "table" {
			continue
		}
		for _, row := range queryRows(t, from, fmt.Sprint(`SELECT * FROM `, object[1])) {
			marks := make([]string, len(row))
			for i := range marks {
				marks[i] = fmt.Sprint("$", i+1)
			}
			_, err = to.Exec(fmt.Sprintf(`INSERT INTO %s VALUES (%s)`, object[1], strings.Join(marks, ", ")), row...)
			noError(t, err)
		}
	}
}

func TestTheSavesOfAReleaseOpenWhole(t *testing.T) {
	const everySave = `SELECT * FROM gamehost_saves ORDER BY name, slot`
	forEachRelease(t, func(t *testing.T, release string) {
		for _, sort := range []string{"sqlite", "postgres"} {
			t.Run(sort, func(t *testing.T) {
				game := copyOf(t, release, "saves")
				db := openDatabase(t, "sqlite", filepath.Join(game, "saves.db"))
				before := fmt.Sprint(queryRows(t, db, everySave))
				if sort == "postgres" {
					at, file := testpostgres.NewDatabase(t), db
					db = openDatabase(t, "pgx", at)
					copyToPostgres(t, file, db)
					save(t, game, map[string]string{"gamehost.toml": fmt.Sprintf("saves.store = %q\n%s", at, readText(t, game, "gamehost.toml"))})
				}

				// A host migrates the store as it starts.
				save(t, game, map[string]string{"experiences/idle.lua": "return Experience{}"})
				server, _ := serve(t, game, "idle")
				noError(t, server.cmd.Process.Kill())
				if format := queryRows(t, db, `SELECT version FROM gamehost_schema`); fmt.Sprint(format) != "[[2]]" {
					t.Errorf("the store has the format %v", format)
				}
				if after := fmt.Sprint(queryRows(t, db, everySave)); after != before {
					t.Errorf("the migration changed the saves from\n%s to\n%s", before, after)
				}

				playSavesGame(t, game, "Visits=0", "whole")
				// The first run counted a visit, so this one reads what today's host wrote over the release's rows.
				playSavesGame(t, game, "Visits=1", "whole")
			})
		}
	})
}
