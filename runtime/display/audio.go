package display

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// DefaultSoundRange is in metres.
const DefaultSoundRange = 30

// A screen has the loops that are nearest to its player, up to this many.
const maxLoops = 16

func soundNumber(initial, least, most float64) *schema.Type {
	return &schema.Type{Kind: schema.KindFloat, Default: schema.Float(initial), Range: &schema.Range{Min: least, Max: most}, Precision: 0.01}
}

// AudioClass is the component that plays a sound in a loop, where its actor is.
var AudioClass = engine.MustClass(engine.ClassSpec{
	Name: "Audio", Parent: engine.ComponentClass, FollowsActor: true,
	Properties: []schema.Property{
		{Name: "File", Type: assetType(schema.SoundAsset), Replicate: schema.All},
		{Name: "Playing", Type: onType, Replicate: schema.All},
		{Name: "Volume", Type: soundNumber(1, 0, 1), Replicate: schema.All},
		{Name: "Pitch", Type: soundNumber(1, 0.1, 10), Replicate: schema.All},
		{Name: "Range", Type: soundNumber(DefaultSoundRange, 0, 10_000), Replicate: schema.All},
	},
	Always: map[string]engine.Method{
		"OnRegister":   engine.Notify(func(c *engine.Component) { soundsOf(c.World()).components[c] = true }),
		"OnUnregister": engine.Notify(func(c *engine.Component) { delete(soundsOf(c.World()).components, c) }),
	},
})

var (
	audioFile, audioPlaying = slot(AudioClass, "File"), slot(AudioClass, "Playing")
	audioVolume, audioPitch = slot(AudioClass, "Volume"), slot(AudioClass, "Pitch")
	audioRange              = slot(AudioClass, "Range")
)

// LoopView is an Audio component that is playing.
type LoopView struct {
	ID uint64
	Sound
	Location geom.Vector
}

// Music is a file under assets/ that plays in a loop. Volume is from 0 to 1.
type Music struct {
	File   string
	Volume float64
}

// sounds holds what goes on sounding in a world.
type sounds struct {
	components map[*engine.Component]bool
	// music is in the order in which it was started. The last one is heard.
	music []*Music
}

func soundsOf(w *engine.World) *sounds {
	return engine.Service(w, func(*engine.World) *sounds { return &sounds{components: map[*engine.Component]bool{}} })
}

// PlayMusic plays on this machine until owner or the world ends, or the handle is cancelled.
// The music that played before then comes back.
func PlayMusic(w *engine.World, owner *engine.Object, music Music) *engine.Handle {
	s, playing := soundsOf(w), &music
	s.music = append(s.music, playing)
	return owner.Own(func() { s.music = slices.DeleteFunc(s.music, func(other *Music) bool { return other == playing }) })
}

// AddMusic is the action that plays music while it is active.
type AddMusic struct{ Music }

// Resolve implements experience.Action.
func (action AddMusic) Resolve(*experience.Resolver) (experience.Step, error) {
	return experience.Step{Key: fmt.Sprintf("AddMusic %q %g", action.File, action.Volume), Run: func(a *experience.Activation) error {
		a.OnUndo(PlayMusic(a.World(), a.World().Root(), action.Music).Cancel)
		return nil
	}}, nil
}

func (s *sounds) currentMusic() *Music {
	if len(s.music) == 0 {
		return nil
	}
	return s.music[len(s.music)-1]
}

// loopsHeardAt returns the loops that reach a place, the nearest first.
func (s *sounds) loopsHeardAt(listener geom.Vector, isSeen func(*engine.Actor, geom.Vector) bool) []LoopView {
	distance := func(loop LoopView) float64 {
		if loop.Range == 0 {
			return 0
		}
		return loop.Location.Distance(listener)
	}
	loops := []LoopView{}
	// In order, since isSeen may run a script.
	for _, c := range slices.SortedFunc(maps.Keys(s.components), func(a, b *engine.Component) int { return cmp.Compare(a.Serial(), b.Serial()) }) {
		loop := LoopView{ID: c.Serial(), Location: c.Transform().Location, Sound: Sound{
			File: c.Read(audioFile).Text(), Volume: c.Read(audioVolume).Float(), Pitch: c.Read(audioPitch).Float(), Range: c.Read(audioRange).Float(),
		}}
		if loop.File != "" && c.Read(audioPlaying).Bool() && distance(loop) <= loop.Range && isSeen(c.Owner(), loop.Location) {
			loops = append(loops, loop)
		}
	}
	slices.SortStableFunc(loops, func(a, b LoopView) int { return cmp.Compare(distance(a), distance(b)) })
	return loops[:min(len(loops), maxLoops)]
}
