package display

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/tags"
)

// AddCueEffects is the action that says how cues look and sound, by their tags.
type AddCueEffects struct {
	Effects map[string]Effect
}

// Resolve implements experience.Action.
func (action AddCueEffects) Resolve(*experience.Resolver) (experience.Step, error) {
	key, err := json.Marshal(action.Effects)
	return experience.Step{Key: "AddCueEffects " + string(key), Run: func(a *experience.Activation) error {
		book, added := engine.Service(a.World(), newCueEffects), &action
		book.active = append(book.active, added)
		a.OnUndo(func() {
			book.active = slices.DeleteFunc(book.active, func(other *AddCueEffects) bool { return other == added })
		})
		return nil
	}}, err
}

// cueEffects plays the effect of each cue that a world hears.
type cueEffects struct {
	// active holds the actions in the order in which they were applied.
	active []*AddCueEffects
}

func newCueEffects(w *engine.World) *cueEffects {
	book := &cueEffects{}
	w.OnCue().Add(w.Root(), engine.Func(func(_ *engine.Object, args []any) (any, error) {
		cue := args[0].(engine.Cue)
		effect, found := book.find(cue.Tag)
		if !found {
			return nil, nil
		}
		if effect.Text != nil {
			text := *effect.Text
			text.Text = fillIn(text.Text, cue)
			effect.Text = &text
		}
		a, _ := engine.As[*engine.Actor](cue.Actor.Ref())
		PlayEffect(w, effect, a, &cue.Location)
		return nil, nil
	}))
	return book
}

// find returns the effect of the nearest tag at or above a cue's. Of two actions that have that tag, the later one wins.
func (book *cueEffects) find(tag string) (Effect, bool) {
	for above := range tags.Lineage(tag) {
		for _, action := range slices.Backward(book.active) {
			if effect, found := action.Effects[above]; found {
				return effect, true
			}
		}
	}
	return Effect{}, false
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// fillIn replaces {Magnitude}, and each name of the cue's data, with its value. Any other name becomes nothing.
func fillIn(text string, cue engine.Cue) string {
	values := CueData(cue.Data).Values()
	values["Magnitude"] = cue.Magnitude
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		switch value := values[name[1:len(name)-1]].(type) {
		case nil:
			return ""
		case float64:
			return strconv.FormatFloat(math.Round(value*10)/10, 'g', 12, 64)
		default:
			return fmt.Sprint(value)
		}
	})
}
