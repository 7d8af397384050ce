// Package display says what a player's screen shows, as data: the look of actors, the widgets of
// a HUD, and cues. It draws nothing; a viewport or a test reads a Screen.
package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class {
	return []*engine.Class{
		AudioClass,
		VisualClass, WidgetClass, TextWidgetClass, BarWidgetClass, ListWidgetClass, ButtonWidgetClass, TextInputWidgetClass,
		ImageWidgetClass, PanelWidgetClass, MenuWidgetClass,
	}
}

var (
	onType  = &schema.Type{Kind: schema.KindBool, Default: schema.Bool(true)}
	intType = &schema.Type{Kind: schema.KindInt}
	refType = &schema.Type{Kind: schema.KindRef}
)

func textType(maxLength int) *schema.Type {
	return &schema.Type{Kind: schema.KindString, MaxLength: maxLength}
}

// assetType is the name of a file under assets/, or "" for none.
func assetType(kind schema.AssetKind) *schema.Type {
	return &schema.Type{Kind: schema.KindString, MaxLength: 256, Asset: kind}
}

func slot(class *engine.Class, name string) *schema.Property { return class.Layout().Property(name) }
