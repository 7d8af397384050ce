package save

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Preload stores values in a slot, over whatever it has, and waits for the Store. It gives a test saves to start from.
// Version is the class's if it is 0. Values of the class's version must fit it.
func (q *Queue) Preload(class *engine.Class, slot string, version int, values map[string]any) error {
	if err := cmp.Or(CheckClass(class), checkKeyPart(slot)); err != nil {
		return err
	}
	current := class.SettingValue(versionSetting).(int)
	if version = cmp.Or(version, current); version == current {
		if err := checkFit(class, values); err != nil {
			return err
		}
	}
	data, err := encode(engine.ValueOf(values))
	if err != nil {
		return err
	}
	q.takeTurn() // an earlier game's last writes come first
	key := keyOf(class, slot)
	old, err := q.config.Store.Load(q.ctx, key)
	if err != nil {
		return err
	}
	return q.config.Store.Swap(q.ctx, key, old.Revision, Record{newRevision(), version, data})
}

func checkFit(class *engine.Class, values map[string]any) error {
	layout := class.Layout()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		p := layout.Property(name)
		for _, renamed := range layout.Properties {
			if p == nil && renamed.RenamedFrom == name {
				p = renamed
			}
		}
		if p == nil {
			return fmt.Errorf("%s has no property %.60q%s", class.Name(), name, suggest.Hint(name, layout.PropertyNames()))
		}
		if _, err := p.Type.Coerce(engine.ValueOf(values[name])); err != nil {
			return fmt.Errorf("%s.%s: %w", class.Name(), name, err)
		}
	}
	return nil
}
