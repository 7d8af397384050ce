package machine

import (
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
)

// Natives returns the Go classes that scripts know, sorted by name.
func (m *Machine) Natives() []*engine.Class {
	return slices.SortedFunc(maps.Values(m.natives), func(a, b *engine.Class) int { return strings.Compare(a.ID(), b.ID()) })
}
