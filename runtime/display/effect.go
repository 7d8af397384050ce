package display

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Effect is how a passing event looks and sounds. Each part may be nil. The parts are shared, and must not be changed.
type Effect struct {
	Sound     *Sound        `json:",omitempty"`
	Sprite    *SpriteEffect `json:",omitempty"`
	Particles []Particles   `json:",omitempty"`
	Text      *FloatingText `json:",omitempty"`
	Shake     *Shake        `json:",omitempty"`
}

// Sound is a file under assets/, and how it is played.
type Sound struct {
	File string
	// Volume is from 0 to 1, and a Pitch of 2 is an octave up.
	Volume, Pitch float64
	// PitchSpread is how far each playing may differ from Pitch, as a share of it.
	PitchSpread float64
	// Range is the distance in metres at which it has faded to nothing. With 0 it sounds the same everywhere.
	Range float64
}

// SpriteEffect is a sprite that is shown for Duration seconds.
type SpriteEffect struct {
	File      string
	Sheet     *Sheet `json:",omitempty"`
	Animation string `json:",omitempty"`
	// Tint is "#rrggbb", "team" or empty.
	Tint string `json:",omitempty"`
	// Size is in metres at the start, and Grow times that at the end.
	Size, Grow, Duration float64
	// Turns gives it the effect's Yaw.
	Fade, Turns bool
	Layer       int
}

// Particles are small squares that fly apart, slow down and fade, for Duration seconds.
type Particles struct {
	Count int
	// Color is "#rrggbb" or "team".
	Color string
	// Size is in metres, and Speed is that of the fastest at the start.
	Size, Speed, Duration float64
	// Spread is the angle that they fly in, around the effect's Yaw.
	Spread float64
}

// FloatingText rises from a place, and fades, for Duration seconds.
type FloatingText struct {
	Text string
	// Color is "#rrggbb" or "team".
	Color           string
	Scale, Duration float64
}

// Shake moves the whole view for Duration seconds. Strength is from 0 to 1, and Range is as a Sound's.
type Shake struct{ Strength, Duration, Range float64 }

// EffectView is an effect that began a moment ago.
type EffectView struct {
	// ID rises with each effect, so a viewport plays those above the last that it saw.
	ID uint64
	Effect
	// Location is nil for an effect that has no place, such as a menu's click. It is then at the player.
	Location *geom.Vector `json:",omitempty"`
	Yaw      float64
	Team     int
	// Age is in seconds.
	Age float64
}

// A world keeps so many effects, each for so many seconds, as it does cues.
const (
	maxRecentEffects = 256
	effectLifetime   = 2
)

type effectLog struct {
	recent []playedEffect
	lastID uint64
}

type playedEffect struct {
	view EffectView
	time float64
	// actor is nil for an effect that every local player sees.
	actor *engine.Actor
}

// effectLogOf starts each world's IDs above those of the worlds before it.
func effectLogOf(w *engine.World) *effectLog {
	return engine.Service(w, func(*engine.World) *effectLog { return &effectLog{lastID: w.Root().Serial() << 24} })
}

// PlayEffect shows an effect to the players of this machine. A dedicated server has none.
// The actor gives it a yaw and a team, and its place too if at is nil. Both may be nil.
func PlayEffect(w *engine.World, effect Effect, a *engine.Actor, at *geom.Vector) {
	if w.Engine().NetMode() == engine.DedicatedServer {
		return
	}
	log := effectLogOf(w)
	log.lastID++
	view := EffectView{ID: log.lastID, Effect: effect, Location: at}
	if a != nil {
		view.Yaw, view.Team = a.Rotation().Yaw, a.Team()
	}
	if a != nil && at == nil {
		view.Location = new(a.Location())
	}
	kept := log.current(w)
	log.recent = append(kept[max(0, len(kept)-maxRecentEffects+1):], playedEffect{view, w.Time(), a})
}

func (log *effectLog) current(w *engine.World) []playedEffect {
	if first := slices.IndexFunc(log.recent, func(e playedEffect) bool { return w.Time()-e.time < effectLifetime }); first >= 0 {
		return log.recent[first:]
	}
	return nil
}

// captureEffects leaves out the effects of actors that a player is too far from to be told of.
func captureEffects(w *engine.World, isSeen func(*engine.Actor, geom.Vector) bool) []EffectView {
	views := []EffectView{}
	for _, played := range effectLogOf(w).current(w) {
		if played.actor == nil || !played.actor.IsValid() || isSeen(played.actor, *played.view.Location) {
			played.view.Age = w.Time() - played.time
			views = append(views, played.view)
		}
	}
	return views
}

// ParseEffectColor checks a colour that may also be "team", and returns it as an Effect holds it.
func ParseEffectColor(color string) (string, error) {
	if color == teamTint {
		return color, nil
	}
	return ParseColor(color)
}
