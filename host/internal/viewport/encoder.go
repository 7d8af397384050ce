package viewport

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/gamehost/gamehost/runtime/display"
)

// A frame carries what has changed since the last picture. The page's frames.js reads it.
//
//	uint32    the length of the JSON, little-endian
//	JSON      a changes struct
//	padding   up to a multiple of 8 bytes
//	float64s  for each actor that is new or has moved: its ID, X, Y and Z, and then X, Y, Z and Yaw of each of its visuals
//
// Most frames change nothing but places, and those cost no JSON.
type changes struct {
	// Status and Screen hold the fields that have changed. Screen is null while there is none.
	Status map[string]any `json:",omitempty"`
	Screen map[string]any
	// Actors are those that are new or look different, and Removed those that have gone.
	Actors  []actorChange `json:",omitempty"`
	Removed []uint64      `json:",omitempty"`
	// Widgets is the whole list, if any of it has changed. A widget that is as it was is only its ID.
	Widgets []any `json:",omitzero"`
	// Cues and Effects are the new ones.
	Cues    []display.CueView    `json:",omitempty"`
	Effects []display.EffectView `json:",omitempty"`
}

type actorChange struct {
	ID          uint64
	Name, Class string
	Team        int
	// Visuals has a null for each that looks as it did.
	Visuals []*display.VisualView
}

// Encoder turns the pictures of one player into frames for one page, which must get them all, in order.
// Its zero value is ready.
type Encoder struct {
	status *Status
	screen *display.Screen
	// actors holds what the page has of each actor.
	actors map[uint64]*sentActor
	// lastCue and lastEffect are the IDs of the newest that the page has.
	lastCue, lastEffect uint64
	// count is that of the screens encoded so far.
	count uint64

	poses, frame []byte
}

type sentActor struct {
	view *display.ActorView
	// seenIn is the count of the last screen that had the actor.
	seenIn uint64
}

// Encode returns the frame that brings the page up to a picture. The bytes are good until the next call.
func (e *Encoder) Encode(picture Picture) ([]byte, error) {
	c := changes{Status: changedFields(e.status, &picture.Status)}
	e.poses = e.poses[:0]
	if picture.Screen == nil || e.actors == nil {
		e.actors = map[uint64]*sentActor{}
	}
	if picture.Screen != nil {
		c.Screen = changedFields(e.screen, picture.Screen, "Actors", "Widgets", "Cues", "Effects")
		e.encodeActors(&c, picture.Screen.Actors)
		e.encodeWidgets(&c, picture.Screen.Widgets)
		e.encodeEvents(&c, picture.Screen)
	}
	e.status, e.screen = &picture.Status, picture.Screen

	text, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	e.frame = binary.LittleEndian.AppendUint32(e.frame[:0], uint32(len(text)))
	e.frame = append(e.frame, text...)
	for len(e.frame)%8 != 0 {
		e.frame = append(e.frame, 0)
	}
	e.frame = append(e.frame, e.poses...)
	return e.frame, nil
}

// changedFields returns the fields of a struct that differ, by name. With nothing before, that is all of them.
func changedFields[T any](before, after *T, except ...string) map[string]any {
	changed := map[string]any{}
	now := reflect.ValueOf(after).Elem()
	for i := range now.NumField() {
		name, value := now.Type().Field(i).Name, now.Field(i)
		if slices.Contains(except, name) {
			continue
		}
		if before == nil || !reflect.DeepEqual(reflect.ValueOf(before).Elem().Field(i).Interface(), value.Interface()) {
			changed[name] = value.Interface()
		}
	}
	return changed
}

func (e *Encoder) encodeActors(c *changes, actors []display.ActorView) {
	e.count++
	for i := range actors {
		actor := &actors[i]
		sent, known := e.actors[actor.ID]
		if !known {
			sent = &sentActor{view: &display.ActorView{}}
			e.actors[actor.ID] = sent
		}
		restyled := !known || !sameActorLook(sent.view, actor)
		if restyled {
			c.Actors = append(c.Actors, changeOf(sent.view, actor))
		}
		if restyled || !samePoses(sent.view, actor) {
			e.appendPoses(actor)
		}
		sent.view, sent.seenIn = actor, e.count
	}
	if len(e.actors) == len(actors) {
		return
	}
	for id, sent := range e.actors {
		if sent.seenIn != e.count {
			c.Removed = append(c.Removed, id)
			delete(e.actors, id)
		}
	}
}

func changeOf(before, after *display.ActorView) actorChange {
	visuals := make([]*display.VisualView, len(after.Visuals))
	for i := range visuals {
		if i >= len(before.Visuals) || !sameLook(&before.Visuals[i], &after.Visuals[i]) {
			visuals[i] = &after.Visuals[i]
		}
	}
	return actorChange{after.ID, after.Name, after.Class, after.Team, visuals}
}

func (e *Encoder) appendPoses(actor *display.ActorView) {
	e.appendNumbers(float64(actor.ID), actor.Location.X, actor.Location.Y, actor.Location.Z)
	for i := range actor.Visuals {
		visual := &actor.Visuals[i]
		e.appendNumbers(visual.Location.X, visual.Location.Y, visual.Location.Z, visual.Yaw)
	}
}

func (e *Encoder) appendNumbers(numbers ...float64) {
	for _, number := range numbers {
		e.poses = binary.LittleEndian.AppendUint64(e.poses, math.Float64bits(number))
	}
}

func (e *Encoder) encodeWidgets(c *changes, widgets []display.WidgetView) {
	var before []display.WidgetView
	if e.screen != nil {
		before = e.screen.Widgets
	}
	if e.screen != nil && sameWidgets(before, widgets) {
		return
	}
	byID := make(map[uint64]*display.WidgetView, len(before))
	for i := range before {
		byID[before[i].ID] = &before[i]
	}
	c.Widgets = make([]any, len(widgets))
	for i := range widgets {
		if widget := &widgets[i]; byID[widget.ID] != nil && sameWidget(byID[widget.ID], widget) {
			c.Widgets[i] = widget.ID
		} else {
			c.Widgets[i] = widget
		}
	}
}

func (e *Encoder) encodeEvents(c *changes, screen *display.Screen) {
	for _, cue := range screen.Cues {
		if cue.ID > e.lastCue {
			c.Cues, e.lastCue = append(c.Cues, cue), cue.ID
		}
	}
	for _, effect := range screen.Effects {
		if effect.ID > e.lastEffect {
			c.Effects, e.lastEffect = append(c.Effects, effect), effect.ID
		}
	}
}
