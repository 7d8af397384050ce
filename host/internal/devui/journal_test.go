package devui

import (
	"log/slog"
	"strconv"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host/internal/peer"
)

func TestTheJournalKeepsTheLatestAndPassesEverythingOn(t *testing.T) {
	var journal Journal
	var terminal strings.Builder
	printed := 0
	config := journal.Tap(peer.Config{Log: slog.New(slog.NewTextHandler(&terminal, nil)), Print: func(string) { printed++ }}, "ROOM", "Ann")
	for i := range 2 * maxEntries {
		config.Print(strconv.Itoa(i))
	}
	entries, last := journal.after(0)
	if printed != 2*maxEntries || len(entries) != maxEntries || entries[0].Message != strconv.Itoa(maxEntries) {
		t.Fatalf("printed %d, and kept %d from %q", printed, len(entries), entries[0].Message)
	}
	config.Log.With("category", "script").Error("hero.lua:3: no", "in", "Tick", "traceback", strings.Repeat("x", 1<<20))
	entries, _ = journal.after(last)
	if len(entries) != 1 || !strings.Contains(terminal.String(), "hero.lua:3: no") {
		t.Fatalf("%d new entries, and the terminal has %.80q", len(entries), terminal.String())
	}
	if e := entries[0]; e.Level != "ERROR" || e.Source != "Ann" || e.Category != "script" || e.Details != "in=Tick" || len(e.Traceback) > 2*maxEntryBytes {
		t.Errorf("got %.80v", e)
	}
}
