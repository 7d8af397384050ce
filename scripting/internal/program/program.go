// Package program compiles the Lua of a snapshot, once for all the machines of a process that run it.
package program

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/textfile"
	"github.com/gamehost/gamehost/runtime/level"
	"github.com/gamehost/gamehost/scripting/internal/carry"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Program is a snapshot of a game's files with its Lua compiled. It never changes, and may be shared.
type Program struct {
	files    *gamefiles.Files
	limits   lua51.Limits
	compiled map[string]*File
	maps     *level.Maps
	// translations holds what TranslationsOf has parsed, by path.
	translations sync.Map
	// assignedGlobals leaves out those of specs.
	assignedGlobals map[string]bool
}

// File is one compiled source. Either Chunk or Err is set.
type File struct {
	Path  string
	Chunk *lua51.Chunk
	Err   error
	// Index is for reloads. It is made with the Chunk, so that a reload of the game's files need not stall a frame for it.
	Index *carry.Index
	// IsStandard marks a built-in file of scripts/std.
	IsStandard bool

	assignedGlobals []string
	once            sync.Once
	source          []byte
}

// Compile compiles every Lua file of a snapshot. A file that does not compile keeps its error for later.
func Compile(files *gamefiles.Files, limits lua51.Limits) *Program {
	p := &Program{files: files, limits: limits, compiled: map[string]*File{}, assignedGlobals: map[string]bool{}}
	for _, path := range files.Paths() {
		if !strings.HasSuffix(strings.ToLower(path), ".lua") {
			continue
		}
		hash, _ := files.Hash(path)
		file := shared(cacheKey{path, hash, limits.SourceBytes})
		p.compiled[path] = file
		// A game requires little of std, so those files are compiled when they are first asked for.
		if source, _ := files.Read(path); isStandard(path, source) {
			continue
		}
		p.compile(file)
		if !gamefiles.IsSpec(path) {
			for _, name := range file.assignedGlobals {
				p.assignedGlobals[name] = true
			}
		}
	}
	p.readMaps(latest.Load())
	latest.Store(p)
	return p
}

func (p *Program) compile(file *File) {
	file.once.Do(func() {
		file.source, _ = p.files.Read(file.Path)
		file.Chunk, file.Err = lua51.CompileModule(file.Path, file.source, p.limits)
		if file.Err == nil {
			file.Index = carry.NewIndex(file.Chunk)
			file.IsStandard = isStandard(file.Path, file.source)
			file.assignedGlobals = file.findAssignedGlobals()
		}
	})
}

// Files returns the snapshot.
func (p *Program) Files() *gamefiles.Files { return p.files }

// Check returns why the Lua file at path does not compile, or nil.
func (p *Program) Check(path string) error {
	if file := FileOf(p, path); file != nil {
		return file.Err
	}
	return fmt.Errorf("there is no Lua file %s", path)
}

// FileOf returns the compiled file at path, or nil. It is not a method, since Program is public.
func FileOf(p *Program, path string) *File {
	file := p.compiled[path]
	if file != nil {
		p.compile(file)
	}
	return file
}

// Text returns the file's source.
func (f *File) Text() string {
	text, _ := textfile.Decode(f.source) // it compiled, so it decodes
	return text
}

type cacheKey struct {
	path        string
	content     gamefiles.Hash
	sourceLimit int
}

// The cache holds a file only while some Program does, so edits do not make it grow.
var (
	cacheLock sync.Mutex
	cache     = map[cacheKey]weak.Pointer[File]{}
	// latest keeps one Program's files cached between the end of one game and the start of the next.
	latest atomic.Pointer[Program]
)

func shared(key cacheKey) *File {
	cacheLock.Lock()
	defer cacheLock.Unlock()
	file := cache[key].Value()
	if file == nil {
		file = &File{Path: key.path}
		cache[key] = weak.Make(file)
		runtime.AddCleanup(file, forget, key)
	}
	return file
}

func forget(key cacheKey) {
	cacheLock.Lock()
	defer cacheLock.Unlock()
	if cache[key].Value() == nil {
		delete(cache, key)
	}
}
