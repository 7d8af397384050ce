package machine

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/carry"
)

// upgrader replaces the closures of old code wherever the game holds them, and notes those that it cannot.
type upgrader struct {
	m *Machine
	// upgrades is nil for the path of a module that is gone.
	upgrades           map[string]*carry.Upgrade
	walk               *carry.Walk
	stillOld, warnings map[string]bool
}

func (m *Machine) upgradeFunctions(stale []*module) (stillOld, warnings map[string]bool) {
	u := &upgrader{m: m, upgrades: map[string]*carry.Upgrade{}, stillOld: map[string]bool{}, warnings: map[string]bool{}}
	u.walk = carry.NewWalk(len(m.modules.loaded), u.function)
	for _, old := range stale {
		if u.upgrades[old.path] = nil; m.modules.loaded[old.path] != nil {
			u.upgrades[old.path] = &carry.Upgrade{From: old.Version, To: m.modules.loaded[old.path].Version}
		}
	}
	u.walk.From(m.VM.Globals())
	u.modules()
	m.Engine.ReplaceCallbacks(u.callback)
	for _, o := range m.Engine.ObjectsWhere(func(o *engine.Object) bool { h, known := o.Script.(*object); return known && h.fields != nil }) {
		u.fields(o.Script.(*object).fields)
	}
	for t := range m.tasks {
		u.task(t)
	}
	return u.stillOld, u.warnings
}

func (u *upgrader) modules() {
	var changed []*class
	for _, mod := range u.m.modules.loaded {
		mod.value = u.walk.From(mod.value)
		for _, cell := range mod.Cells {
			cell.SetValue(u.walk.From(cell.Value()))
		}
		for _, c := range mod.classes {
			if u.fields(c.own) {
				changed = append(changed, c)
			}
		}
	}
	u.m.refreshClasses(changed)
}

func (u *upgrader) fields(fields map[string]lua.LValue) (changed bool) {
	for name, value := range fields {
		if other := u.walk.From(value); other != value && value.Type() == lua.LTFunction {
			fields[name], changed = other, true
		}
	}
	return changed
}

func (u *upgrader) callback(owner *engine.Object, callback engine.Method) engine.Method {
	switch c := callback.(type) {
	case Function:
		return u.m.Function(u.walk.From(c.fn).(*lua.LFunction))
	case named:
		if _, err := u.m.FunctionOf(owner, c); err != nil {
			u.warnings[fmt.Sprintf("a timer or a listener will fail, because %s", err)] = true
		}
	}
	return callback
}

func (u *upgrader) function(fn *lua.LFunction) *lua.LFunction {
	why := "it was removed, or an earlier edit could not update it"
	if upgrade := u.upgrades[fn.Proto.SourceName]; upgrade != nil {
		upgraded, err := upgrade.Function(fn)
		if err == nil {
			return upgraded
		}
		why = err.Error()
	}
	if u.isOld(fn.Proto) {
		u.stillOld[fmt.Sprintf("%s: a function that the game still holds: %s", placeOf(fn.Proto), why)] = true
	}
	return fn
}

func placeOf(proto *lua.FunctionProto) string {
	return fmt.Sprintf("%s:%d", proto.SourceName, proto.LineDefined)
}

func (u *upgrader) isOld(proto *lua.FunctionProto) bool {
	if mod := u.m.modules.loaded[proto.SourceName]; mod != nil {
		return !mod.Index.IsCurrent(proto)
	}
	_, wasModule := u.upgrades[proto.SourceName]
	return wasModule
}

func (u *upgrader) task(t *task) {
	if t.until != nil {
		t.until = u.callback(t.owner, t.until)
	}
	t.thread.ReplaceLocals(u.walk.From)
	for _, fn := range t.thread.Functions() {
		if u.isOld(fn.Proto) {
			u.stillOld[fmt.Sprintf("%s: a task of %s is waiting inside this function, and finishes it as it was",
				placeOf(fn.Proto), t.owner.Class().Name())] = true
		}
	}
}

// Keyed is implemented by the Go value of a userdata that can say what it holds, for Fingerprint.
type Keyed interface{ Key() string }

// Fingerprint identifies a value from one reload of this machine to the next: a function by its code, without
// line numbers, and by the starting values of its upvalues; a table by its starting content; a class by its ID.
// Ask once the value's module has finished running. A userdata that is not Keyed is new at each run.
func (m *Machine) Fingerprint(value lua.LValue) string {
	f := carry.Fingerprinter{Versions: map[string]carry.Version{}, Describe: m.describeForFingerprint}
	for path, mod := range m.modules.loaded {
		f.Versions[path] = mod.Version
	}
	return f.Of(value)
}

func (m *Machine) describeForFingerprint(userdata *lua.LUserData, add func(lua.LValue)) string {
	switch held := userdata.Value.(type) {
	case *geom.Vector, *geom.Rotator:
		return fmt.Sprintf("%T%v", held, held)
	case *class:
		return "class " + held.ID()
	case *Configured:
		add(m.ToLua(held.Values))
		return "configured " + held.Class.ID() + " " + held.AttachTo
	case Keyed:
		return "keyed " + held.Key()
	}
	return fmt.Sprintf("%p", userdata)
}
