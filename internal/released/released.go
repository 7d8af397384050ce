// Package released tells which built-in names are newer than the class, or the globals, that they belong to.
// A game may have used such a name for something of its own before it was built in, and then keeps its own.
package released

import (
	_ "embed" // for names.txt
	"slices"
	"strings"
	"sync"
)

// Each line of names.txt is a built-in class and the members that it had when it was first released. The
// line _G has the first release's globals, apart from the classes. A line never changes: a release adds
// one for each class that is new in it, below the empty line that ends the first release's.
//
//go:embed names.txt
var text string

var firstNames = sync.OnceValue(func() map[string][]string {
	lists, inFirstRelease := map[string][]string{}, true
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 {
			inFirstRelease = false
			continue
		}
		lists[words[0]] = words[1:]
		if inFirstRelease {
			lists["_G"] = append(lists["_G"], words[0])
		}
	}
	return lists
})

// IsNewerMember reports whether a member of a built-in class came after the class was first released.
func IsNewerMember(class, member string) bool {
	members, isReleased := firstNames()[class]
	return isReleased && !slices.Contains(members, member)
}

// IsNewerGlobal reports whether a built-in global or class came after the first release.
func IsNewerGlobal(name string) bool { return !slices.Contains(firstNames()["_G"], name) }
