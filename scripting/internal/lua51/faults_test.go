package lua51

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var compilers = map[string]func(string, []byte, Limits) (*Chunk, error){"chunk": Compile, "module": CompileModule}

func TestFaultsOfTheStockVM(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/faults.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatal("no programs:", err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		program, expected := archive.Files[i], archive.Files[i+1]
		for mode, compile := range compilers {
			t.Run(program.Name+"/"+mode, func(t *testing.T) {
				chunk, err := compile(program.Name, program.Data, Limits{})
				if err != nil {
					t.Fatal(err)
				}
				s := newSandbox(t, Limits{})
				if err := s.Run(s.Load(chunk)); err != nil {
					t.Fatal(err)
				}
				s.expect(strings.TrimSuffix(string(expected.Data), "\n"))
			})
		}
	}
}
