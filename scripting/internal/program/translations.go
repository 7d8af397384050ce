package program

import (
	"sync"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/translation"
)

// TranslationsOf returns a sheet of the snapshot, parsed once for all the machines that run p.
// File is its name for errors, and path is where the snapshot has it.
func TranslationsOf(p *Program, file, path string) (*translation.Sheet, error) {
	read, found := p.translations.Load(path)
	if !found {
		read, _ = p.translations.LoadOrStore(path, sync.OnceValues(func() (*translation.Sheet, error) {
			imported, _ := p.files.Read(path)
			return translation.Read(file, imported)
		}))
	}
	return read.(func() (*translation.Sheet, error))()
}

// StandardText returns the words of scripts/std, or nil for a snapshot that has none that can be read.
func StandardText(p *Program) *translation.Sheet {
	words, _ := TranslationsOf(p, gamefiles.StandardText, gamefiles.StandardText)
	return words
}
