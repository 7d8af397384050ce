package gamefiles

import (
	"maps"
	"slices"
)

// Patch turns one snapshot into another. Unlike a pack it holds the private files too, so it never goes to a client.
// Recordings store it under these names. An asset is only its stand-in.
type Patch struct {
	Written map[string][]byte
	Removed []string
	// Linked and LeftOut are those of the result, whole.
	Linked  []string
	LeftOut map[string]string
}

// PatchFrom returns what makes f of since, which may be nil.
func (f *Files) PatchFrom(since *Files) Patch {
	f = f.orEmpty()
	patch := Patch{Written: map[string][]byte{}, Linked: f.linked, LeftOut: f.leftOut}
	for _, path := range Diff(since, f) {
		if found, kept := f.byPath[path]; kept {
			patch.Written[path] = found.data
		} else {
			patch.Removed = append(patch.Removed, path)
		}
	}
	return patch
}

// Patched returns f with a patch applied, which may come from a file that is not trusted.
func (f *Files) Patched(patch Patch) (*Files, error) {
	byPath := map[string]file{}
	maps.Copy(byPath, f.orEmpty().byPath)
	for _, path := range patch.Removed {
		delete(byPath, path)
	}
	for _, path := range slices.Sorted(maps.Keys(patch.Written)) {
		if err := checkPath(path); err != nil {
			return nil, err
		}
		byPath[path] = newFile(patch.Written[path])
	}
	files := newFiles(byPath, patch.Linked)
	files.leftOut = patch.LeftOut
	return files, files.checkLimits()
}
