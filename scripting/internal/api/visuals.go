package api

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func declareVisual(t *bind.Topic) {
	visual := bind.Class[*engine.Component](t, display.VisualClass, "Gives an actor a look. It does not make the actor replicate, and "+
		"the values in a class are not sent. With `Replicates = false`, each machine may write its own.")
	visual.Property("Shape", "Its outline from above. A triangle points along X.")
	visual.Property("Size", "Its whole extent, in metres.")
	visual.Property("Color", colorDoc)
	visual.Property("Opacity", "From 0 to 1.")
	visual.Property("Sprite", "An image under `assets/`, which is drawn in place of the shape. Aseprite's JSON of the same name gives it frames and animations.")
	visual.Property("Label", "Plain text to show with it.")
	visual.Property("Layer", "A higher one covers a lower one.")
	visual.Property("Visible", "Whether it is shown.")
	visual.Property("Upright", "Keeps it, and its `RelativeLocation`, from turning with the actor.")
	visual.Property("SortByY", "Within its layer, lets an actor that is lower on the screen cover one that is higher.")

	visual.Property("Sheet", "The grid of the sprite's frames, from `SpriteSheet`.")
	visual.Property("Animation", "The name of the animation that plays. Another name starts that one; the same name changes nothing.")
	visual.Property("AnimationStart", "The world's time, on the machine that chose it, when a script last started an animation.")
	visual.Property("PlayRate", "The speed of the animation, from 0.01 to 100.")
	visual.Property("Loop", "False plays an animation once and holds its last frame, whatever the sheet says.")
	visual.Property("Frame", "A frame to show in place of the animation, counting from 1. 0 is none.")
	visual.Property("FlipX", "Mirrors the sprite left to right.")
	visual.Property("FlipY", "Mirrors the sprite top to bottom.")
	visual.Property("Tint", "A colour that multiplies the sprite's own, or `\"team\"` for that of the actor's team.")
	visual.Property("Fit", "How the sprite fills `Size`: in its own proportions, stretched, or repeated once a metre.")
	visual.Property("Filter", "How the sprite is enlarged. `\"Auto\"` is crisp for art of up to 64 pixels a metre.")
	visual.Method("PlayAnimation", "Sets `Animation`, and starts it from its first frame even if it is playing already.",
		bind.Try1(bind.String.Named("name"), display.PlayAnimation)).Example(`self.Look:PlayAnimation("attack")`)
	declareSpriteSheet(t)
}

const defaultFrameRate = 10

// sheetTable and animationTable are a sheet as a script writes it.
type sheetTable struct {
	grid       display.Sheet
	animations []bind.Pair[animationTable]
}

type animationTable struct {
	frames    []int
	from, to  *int
	frameRate float64
	loop      bool
}

func declareSpriteSheet(t *bind.Topic) {
	frame := bind.Convert(bind.Int, func(_ bind.Call, n int) (*int, error) { return &n, nil })
	animation := bind.Struct("SheetAnimation",
		bind.Items(bind.Int, "Its frames, in order.", func(a *animationTable) *[]int { return &a.frames }),
		bind.Field("From", frame, "The first of a run of frames, in place of a list.", func(a *animationTable) **int { return &a.from }),
		bind.Field("To", frame, "The last of the run. One below `From` plays backwards.", func(a *animationTable) **int { return &a.to }),
		bind.Field("FrameRate", bind.Number, "In place of the sheet's.", func(a *animationTable) *float64 { return &a.frameRate }),
		bind.Field("Loop", bind.Bool.Or(true), "False holds the last frame.", func(a *animationTable) *bool { return &a.loop }))
	sheet := bind.Struct("SpriteSheetTable",
		bind.Required("Columns", bind.Int, "The frames in a row.", func(s *sheetTable) *int { return &s.grid.Columns }),
		bind.Field("Rows", bind.Int.Or(1), "1 by default.", func(s *sheetTable) *int { return &s.grid.Rows }),
		bind.Field("Margin", bind.Int, "The pixels around the grid.", func(s *sheetTable) *int { return &s.grid.Margin }),
		bind.Field("Spacing", bind.Int, "The pixels between two frames.", func(s *sheetTable) *int { return &s.grid.Spacing }),
		bind.Field("FrameRate", bind.Number.Or(defaultFrameRate), "In frames a second; 10 by default.", func(s *sheetTable) *float64 { return &s.grid.FrameRate }),
		bind.Field("Animations", bind.Pairs(animation), "By name. A sheet with none plays all its frames.",
			func(s *sheetTable) *[]bind.Pair[animationTable] { return &s.animations }))
	t.Function("SpriteSheet", "Cuts an image into a grid, and returns the value for a `Visual`'s `Sheet`. Frames count from 1, along each row in turn.",
		bind.TryFn1(sheet.Named("fields"), bind.String, makeSpriteSheet)).Example(`local Slime = Class("Slime", Actor, { Components = { Look = Visual{
  Sprite = "slime.png", Animation = "idle",
  Sheet = SpriteSheet{ Columns = 4, Rows = 2, Animations = { idle = { 1, 2 }, die = { From = 5, To = 8, Loop = false } } },
} } })`)
}

func makeSpriteSheet(c bind.Call, table sheetTable) (string, error) {
	sheet := table.grid
	// The grid is checked alone first, since a mistake in it would otherwise be blamed on an animation.
	if _, err := sheet.Text(); err != nil {
		return "", err
	}
	for _, pair := range table.animations {
		frames, err := pair.Value.allFrames()
		animation := display.SheetAnimation{
			Name: pair.Name, Frames: frames, FrameRate: cmp.Or(pair.Value.frameRate, sheet.FrameRate), Loop: pair.Value.loop,
		}
		if err == nil {
			err = sheet.CheckAnimation(animation)
		}
		if err != nil {
			return "", c.Place().In("Animations", pair.Name).Wrap(err)
		}
		sheet.Animations = append(sheet.Animations, animation)
		if len(sheet.Animations) > maxSheetAnimations {
			return "", fmt.Errorf("a sheet may have %d animations", maxSheetAnimations)
		}
	}
	return sheet.Text()
}

const maxSheetAnimations = 200

func (a animationTable) allFrames() ([]int, error) {
	switch {
	case a.from == nil && a.to == nil:
		return a.frames, nil
	case a.from == nil || a.to == nil || len(a.frames) > 0:
		return nil, errors.New("an animation has either a list of frames, or both From and To")
	case min(*a.from, *a.to) < 1 || max(*a.from, *a.to) > display.MaxSheetFrames:
		return []int{*a.from, *a.to}, nil // enough for the sheet to refuse
	}
	step := cmp.Compare(*a.to, *a.from)
	frames := []int{*a.from}
	for frame := *a.from; frame != *a.to; frame += step {
		frames = append(frames, frame+step)
	}
	return frames, nil
}
