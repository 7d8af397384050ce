package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// teamTint is the Tint that stands for the colour of the actor's team, which only the viewport knows.
const teamTint = "team"

var tintType = &schema.Type{Kind: schema.KindString, MaxLength: 64, Accept: func(tint string) error {
	if tint == teamTint {
		return nil
	}
	return checkColor(tint)
}}

// SpriteView says how a visual's Sprite is drawn. It is all zero for a visual that has none.
type SpriteView struct {
	// Sheet is the grid that a script declared. Without one, the viewport looks for Aseprite's JSON beside the image.
	Sheet     *Sheet `json:",omitempty"`
	Animation string `json:",omitempty"`
	// AnimationStart is a Screen.Time. The animation has run for (Time - AnimationStart) * PlayRate seconds.
	AnimationStart float64 `json:",omitempty"`
	PlayRate       float64 `json:",omitempty"`
	// Loop is false to play the animation once, whatever its sheet says.
	Loop bool `json:",omitempty"`
	// Frame counts from 1, and is shown in place of the animation. 0 is none.
	Frame        int  `json:",omitempty"`
	FlipX, FlipY bool `json:",omitempty"`
	// Tint is "#rrggbb", "team" or empty.
	Tint string `json:",omitempty"`
	// Fit is Contain, Stretch or Tile. Filter is Auto, Crisp or Smooth.
	Fit, Filter string `json:",omitempty"`
}

func spriteOf(c *engine.Component) SpriteView {
	view := SpriteView{
		Animation: c.Read(visualAnimation).Text(), PlayRate: c.Read(visualPlayRate).Float(), Loop: c.Read(visualLoop).Bool(),
		Frame: c.Read(visualFrame).Int(), FlipX: c.Read(visualFlipX).Bool(), FlipY: c.Read(visualFlipY).Bool(),
		Tint: c.Read(visualTint).Text(), Fit: c.Read(visualFit).Text(), Filter: c.Read(visualFilter).Text(),
	}
	if view.Tint != teamTint {
		view.Tint = HexColor(view.Tint)
	}
	if v, ok := c.Self().(*visual); ok {
		view.Sheet, view.AnimationStart = v.parsedSheet(), v.startTime
	}
	return view
}
