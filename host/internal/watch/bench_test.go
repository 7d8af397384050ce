package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// BenchmarkSaveToSnapshot times one save in a game of 200 files, with the quiet time.
func BenchmarkSaveToSnapshot(b *testing.B) {
	folder := gamefiles.Folder{Root: b.TempDir()}
	scripts := filepath.Join(folder.Root, "scripts")
	save := func(file, version int) {
		if err := os.WriteFile(filepath.Join(scripts, fmt.Sprint(file, ".lua")), fmt.Appendln(nil, "return", version), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	if err := os.Mkdir(scripts, 0o755); err != nil {
		b.Fatal(err)
	}
	for file := range 200 {
		save(file, 0)
	}
	updates := Start(b.Context(), folder, nil, Options{})
	<-updates
	for version := 1; b.Loop(); version++ {
		save(0, version)
		<-updates
	}
}
