package gamefiles

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// IsSpec reports whether path names a test, *_spec.lua.
func IsSpec(path string) bool { return strings.HasSuffix(strings.ToLower(path), "_spec.lua") }

func isPrivateByName(path string) bool {
	parts := strings.Split(path, "/")
	return IsSpec(path) || slices.ContainsFunc(parts[:len(parts)-1], func(folder string) bool {
		return strings.EqualFold(folder, "server")
	})
}

func (f *Files) isLinked(path string) bool {
	_, found := slices.BinarySearch(f.orEmpty().linked, path)
	return found
}

// IsPrivate reports whether path is never sent to a client: it is a spec, or lies in a folder named
// server, in any letter case, before or after symlinks. The file need not be in the snapshot.
func (f *Files) IsPrivate(path string) bool {
	return isPrivateByName(path) || f.isLinked(norm.NFC.String(path))
}

// IsPrivateModule is IsPrivate for a module's name. It answers on a client too, which lacks the file.
// There a missing "arena.server" counts as private, since it may be arena/server/init.lua.
func (f *Files) IsPrivateModule(name string) bool {
	plain, inFolder := modulePaths(norm.NFC.String(name))
	return f.IsPrivate(plain) || !f.Has(plain) && f.IsPrivate(inFolder)
}

// Public returns the files that clients get.
func (f *Files) Public() *Files {
	return f.Filter(func(path string) bool { return !f.IsPrivate(path) })
}
