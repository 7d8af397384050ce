package scripting

import "github.com/gamehost/gamehost/runtime/engine"

// Classes returns the built-in classes and those that the game's files declare.
func (in *Inspection) Classes() []*engine.Class { return in.runtime.machine.Classes() }
