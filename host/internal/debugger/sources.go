package debugger

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/textfile"
)

// describeSource gives the path of the file on disk if that has the text that runs. Any other text gets a number,
// by which the client asks for it: that of std, of a recording, or of a file that has been saved since.
func (s *session) describeSource(source debuggee.Source) *dap.Source {
	if source.Name == "" {
		return nil
	}
	origin := "as it runs; the file on disk differs"
	switch text, err := s.readFromDisk(source.Name); {
	case err != nil:
		origin = "as it runs; there is no such file on disk"
	case text == source.Text:
		return &dap.Source{Name: source.Name, Path: filepath.Join(s.root, filepath.FromSlash(source.Name))}
	}
	at := slices.Index(s.sources, source)
	if at < 0 {
		at = len(s.sources)
		s.sources = append(s.sources, source)
	}
	return &dap.Source{Name: source.Name, Path: source.Name, SourceReference: at + 1, Origin: origin}
}

// findSource takes a number from describeSource, a path on disk, or a path in the game.
func (s *session) findSource(asked dap.Source) (debuggee.Source, error) {
	if asked.SourceReference != 0 {
		if asked.SourceReference < 0 || asked.SourceReference > len(s.sources) {
			return debuggee.Source{}, errors.New("that text is from an earlier session; open the file again")
		}
		return s.sources[asked.SourceReference-1], nil
	}
	if !filepath.IsAbs(asked.Path) {
		return s.latestSource(filepath.ToSlash(asked.Path))
	}
	folder, name, err := gamefiles.Locate(asked.Path)
	if err != nil {
		return debuggee.Source{}, err
	}
	if s.root == "" && s.program != nil { // a recording may lie anywhere, so the first breakpoint tells where its game is
		s.root = folder.Root
	}
	if !isSameFolder(folder.Root, s.root) {
		return debuggee.Source{}, errors.New("this file is not in the game that runs")
	}
	return s.latestSource(name)
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// latestSource reads a file of the game from disk, or else takes it from a machine.
func (s *session) latestSource(name string) (debuggee.Source, error) {
	text, err := s.readFromDisk(name)
	for _, t := range s.debugger.allThreads() {
		if content, found := t.files.Load().Read(name); found && err != nil && path.Ext(name) == ".lua" {
			text, err = textfile.Decode(content)
		}
	}
	if err != nil {
		return debuggee.Source{Name: name}, fmt.Errorf("the game has no Lua file %.200q", name)
	}
	return debuggee.Source{Name: name, Text: text}, nil
}

func (s *session) readFromDisk(name string) (string, error) {
	if s.root == "" || path.Ext(name) != ".lua" || !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", os.ErrNotExist
	}
	content, err := os.ReadFile(filepath.Join(s.root, filepath.FromSlash(name)))
	if err != nil {
		return "", err
	}
	return textfile.Decode(content)
}

func (s *session) source(args dap.SourceArguments) (any, error) {
	asked := dap.Source{SourceReference: args.SourceReference}
	if args.Source != nil && args.SourceReference == 0 {
		asked = *args.Source
	}
	source, err := s.findSource(asked)
	return dap.SourceResponseBody{Content: source.Text, MimeType: "text/x-lua"}, err
}

// loadedSources lists the Lua files that the machines have.
func (s *session) loadedSources() dap.LoadedSourcesResponseBody {
	var names []string
	for _, t := range s.debugger.allThreads() {
		names = append(names, t.files.Load().Paths()...)
	}
	slices.Sort(names)
	sources := []dap.Source{}
	for _, name := range slices.Compact(names) {
		if source, err := s.latestSource(name); err == nil {
			sources = append(sources, *s.describeSource(source))
		}
	}
	return dap.LoadedSourcesResponseBody{Sources: sources}
}
