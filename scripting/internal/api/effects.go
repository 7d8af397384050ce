package api

import (
	"fmt"
	"math"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(152, "Effects and sound", "How cues look and sound, loops, and music.", func(t *bind.Topic) {
		declareEffects(t)
		declareAudio(t)
		declareMusic(t)
	})
}

const (
	maxEffectSeconds = 10
	maxParticles     = 200
	maxParticleKinds = 8
	maxFloatingText  = 256
)

// between is a number in a range, which takes the fallback if it is left out.
func between(least, most, fallback float64) bind.Type[float64] {
	return bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n < least || n > most {
			return 0, fmt.Errorf("expected a number from %g to %g, got %g", least, most, n)
		}
		return n, nil
	}).Or(fallback)
}

func effectSeconds(fallback float64) bind.Type[float64] {
	return between(0.01, maxEffectSeconds, fallback)
}

var (
	effectColor = bind.Convert(bind.String, func(_ bind.Call, color string) (string, error) { return display.ParseEffectColor(color) })
	soundFile   = bind.Asset(schema.SoundAsset)
	soundRange  = between(0, 10_000, display.DefaultSoundRange)
)

// orJust lets a part of an effect be written as the value of its first field alone, so that Sound = "hit.wav"
// is Sound = { File = "hit.wav" }. The part is nil if it is left out.
func orJust[T any](table bind.Type[T]) bind.Type[*T] {
	first := table.Tables[0].Fields[0]
	slot := table.Slot
	slot.Type, slot.Asset = first.Type+"|"+table.Type, first.Asset
	return bind.Type[*T]{Slot: slot, Read: func(c bind.Call, value lua.LValue) (*T, error) {
		if _, isTable := c.AsTable(value); !isTable {
			whole := c.L.NewTable()
			whole.RawSetString(first.Name, value)
			value = whole
		}
		part, err := table.Read(c, value)
		return &part, err
	}}
}

func soundType() bind.Type[*display.Sound] {
	type S = display.Sound
	return orJust(bind.Struct("EffectSound",
		bind.Required("File", soundFile, "A sound under `assets/`.", func(s *S) *string { return &s.File }),
		bind.Field("Volume", between(0, 1, 1), "From 0 to 1; 1 by default.", func(s *S) *float64 { return &s.Volume }),
		bind.Field("Pitch", between(0.1, 10, 1), "2 is an octave up; 1 by default.", func(s *S) *float64 { return &s.Pitch }),
		bind.Field("PitchSpread", between(0, 0.9, 0), "How far each playing may differ from `Pitch`, as a share of it.", func(s *S) *float64 { return &s.PitchSpread }),
		bind.Field("Range", soundRange, "Where it has faded to nothing; 30 m by default. With 0 it sounds the same everywhere.", func(s *S) *float64 { return &s.Range })))
}

func spriteEffectType() bind.Type[*display.SpriteEffect] {
	type S = display.SpriteEffect
	sheet := bind.Convert(bind.String, func(_ bind.Call, text string) (*display.Sheet, error) { return display.ParseSheet(text) })
	return orJust(bind.Struct("EffectSprite",
		bind.Required("File", bind.Asset(schema.SpriteAsset), "An image under `assets/`.", func(s *S) *string { return &s.File }),
		bind.Field("Sheet", sheet, "As a `Visual`'s.", func(s *S) **display.Sheet { return &s.Sheet }),
		bind.Field("Animation", bind.String, "As a `Visual`'s. It plays once.", func(s *S) *string { return &s.Animation }),
		bind.Field("Tint", effectColor, "As a `Visual`'s.", func(s *S) *string { return &s.Tint }),
		bind.Field("Size", between(0, 1000, 1), "In metres; 1 by default.", func(s *S) *float64 { return &s.Size }),
		bind.Field("Grow", between(0, 100, 1), "How many times as large it ends; 1 by default.", func(s *S) *float64 { return &s.Grow }),
		bind.Field("Duration", effectSeconds(0.5), "0.5 s by default.", func(s *S) *float64 { return &s.Duration }),
		bind.Field("Fade", bind.Bool, "Fades it out over that time.", func(s *S) *bool { return &s.Fade }),
		bind.Field("Turns", bind.Bool, "Turns it the way that the actor faces.", func(s *S) *bool { return &s.Turns }),
		bind.Field("Layer", bind.Int.Or(100), "As a `Visual`'s; 100 by default.", func(s *S) *int { return &s.Layer })))
}

// particlesType takes one table of particles, or a list of them.
func particlesType() bind.Type[[]display.Particles] {
	type P = display.Particles
	count := bind.Convert(between(1, maxParticles, 12), func(_ bind.Call, n float64) (int, error) { return int(math.Round(n)), nil })
	one := bind.Struct("EffectParticles",
		bind.Field("Count", count, "Up to 200; 12 by default.", func(p *P) *int { return &p.Count }),
		bind.Field("Color", effectColor.Or(display.HexColor("white")), "A colour, or `\"team\"`; white by default.", func(p *P) *string { return &p.Color }),
		bind.Field("Size", between(0, 10, 0.15), "0.15 m by default.", func(p *P) *float64 { return &p.Size }),
		bind.Field("Speed", between(0, 1000, 5), "That of the fastest, at the start; 5 m/s by default.", func(p *P) *float64 { return &p.Speed }),
		bind.Field("Duration", effectSeconds(0.5), "0.5 s by default.", func(p *P) *float64 { return &p.Duration }),
		bind.Field("Spread", between(0, 360, 360), "The angle that they fly in, around the way that the actor faces; 360 by default.", func(p *P) *float64 { return &p.Spread }))
	return bind.Type[[]P]{Slot: one.As("EffectParticles|EffectParticles[]").Slot, Read: func(c bind.Call, value lua.LValue) ([]P, error) {
		if table, isTable := c.AsTable(value); !isTable || table.RawGetInt(1) == lua.LNil {
			particles, err := one.Read(c, value)
			return []P{particles}, err
		}
		list, err := bind.List(one).Read(c, value)
		if len(list) > maxParticleKinds {
			return nil, fmt.Errorf("an effect may have %d kinds of particles", maxParticleKinds)
		}
		return list, err
	}}
}

func floatingTextType() bind.Type[*display.FloatingText] {
	type T = display.FloatingText
	text := bind.Convert(bind.String, func(_ bind.Call, text string) (string, error) {
		if utf8.RuneCountInString(text) > maxFloatingText {
			return "", fmt.Errorf("a floating text has up to %d characters", maxFloatingText)
		}
		return text, nil
	})
	return orJust(bind.Struct("EffectText",
		bind.Required("Text", text, "For a cue, `{Magnitude}` and the names of its `Data` in braces stand for their values.", func(t *T) *string { return &t.Text }),
		bind.Field("Color", effectColor.Or(display.HexColor("white")), "A colour, or `\"team\"`; white by default.", func(t *T) *string { return &t.Color }),
		bind.Field("Scale", between(0.25, 8, 1), "1 is normal.", func(t *T) *float64 { return &t.Scale }),
		bind.Field("Duration", effectSeconds(0.9), "0.9 s by default.", func(t *T) *float64 { return &t.Duration })))
}

func shakeType() bind.Type[*display.Shake] {
	type S = display.Shake
	return orJust(bind.Struct("EffectShake",
		bind.Field("Strength", between(0, 1, 0.5), "From 0 to 1; 0.5 by default.", func(s *S) *float64 { return &s.Strength }),
		bind.Field("Duration", effectSeconds(0.3), "0.3 s by default.", func(s *S) *float64 { return &s.Duration }),
		bind.Field("Range", between(0, 10_000, 12), "Where it has faded to nothing; 12 m by default. With 0 it is the same everywhere.", func(s *S) *float64 { return &s.Range })))
}

func declareEffects(t *bind.Topic) {
	type E = display.Effect
	effect := bind.Struct("EffectTable",
		bind.Field("Sound", soundType(), "A sound to play once.", func(e *E) **display.Sound { return &e.Sound }),
		bind.Field("Sprite", spriteEffectType(), "An image to show for a moment.", func(e *E) **display.SpriteEffect { return &e.Sprite }),
		bind.Field("Particles", particlesType(), "Specks that fly apart.", func(e *E) *[]display.Particles { return &e.Particles }),
		bind.Field("Text", floatingTextType(), "A text that rises and fades.", func(e *E) **display.FloatingText { return &e.Text }),
		bind.Field("Shake", shakeType(), "A shake of the view.", func(e *E) **display.Shake { return &e.Shake }))

	byTag := bind.Convert(bind.Pairs(effect), func(c bind.Call, pairs []bind.Pair[E]) (map[string]E, error) {
		effects := make(map[string]E, len(pairs))
		for _, pair := range pairs {
			if err := tags.Check(pair.Name); err != nil {
				return nil, c.Place().In(pair.Name).Wrap(err)
			}
			effects[pair.Name] = pair.Value
		}
		return effects, nil
	})
	table := bind.Struct("AddCueEffectsTable", bind.Required("Effects", byTag, "By the tag of the cue. One is for the tags below it too, unless they have their own.",
		func(a *display.AddCueEffects) *map[string]E { return &a.Effects }))
	t.Namespace("Action", "").Function("AddCueEffects", "Says how cues look and sound.",
		bind.Fn1(table.Named("declaration"), actionKind.Type, asWritten[display.AddCueEffects])).
		Example(`local action = Action.AddCueEffects{ Effects = { ["Hero.Hurt"] = { Sound = "hurt.wav", Text = "-{Magnitude}", Shake = 0.3 } } }`)

	// The place is a pointer, to tell the world's origin from none.
	at := bind.Convert(placeOrActor, func(_ bind.Call, place physics.Goal) (*physics.Goal, error) { return &place, nil })
	worldKind.In(t, "").Method("PlayEffect", "Plays an effect on this machine alone, at a place or an actor. With neither it is at the player.",
		bind.Do2(effect.Named("effect"), at.Optional().Named("at"), playEffect)).
		Example(`World:PlayEffect({ Sound = "click.wav" })`)
}

func playEffect(w *engine.World, effect display.Effect, at *physics.Goal) {
	switch {
	case at == nil:
		display.PlayEffect(w, effect, nil, nil)
	case at.Actor != nil:
		display.PlayEffect(w, effect, at.Actor, nil)
	default:
		display.PlayEffect(w, effect, nil, &at.Location)
	}
}

func declareAudio(t *bind.Topic) {
	audio := bind.Class[*engine.Component](t, display.AudioClass, "Plays a sound in a loop, where its actor is. It replicates as a `Visual` does.")
	audio.Property("File", "A sound under `assets/`.")
	audio.Property("Playing", "False stops it, and true starts it from its beginning.")
	audio.Property("Volume", "From 0 to 1.")
	audio.Property("Pitch", "2 is an octave up.")
	audio.Property("Range", "The distance at which it has faded to nothing. With 0 it sounds the same everywhere.")
}

func declareMusic(t *bind.Topic) {
	type M = display.Music
	music := orJust(bind.Struct("MusicTable",
		bind.Required("File", soundFile, "A sound under `assets/`.", func(m *M) *string { return &m.File }),
		bind.Field("Volume", between(0, 1, 1), "From 0 to 1; 1 by default.", func(m *M) *float64 { return &m.Volume })))
	t.Namespace("Action", "").Function("AddMusic", "Plays music in a loop on every machine, as `World:PlayMusic` does.",
		bind.Fn1(music.Named("music"), actionKind.Type, func(_ bind.Call, m *M) experience.Action { return display.AddMusic{Music: *m} })).
		Example(`local action = Action.AddMusic{ File = "theme.ogg", Volume = 0.5 }`)
	worldKind.In(t, "").Method("PlayMusic", "Plays music in a loop on this machine, until its owner ends or the handle is cancelled. Then the music that played before comes back.",
		bind.Fn2(bind.AnyObject.Named("owner"), music.Named("music"), handleKind.Type,
			func(w *engine.World, owner *engine.Object, m *M) *engine.Handle {
				return display.PlayMusic(w, owner, *m)
			})).
		Example(`World:PlayMusic(self, "boss.ogg")`)
}
