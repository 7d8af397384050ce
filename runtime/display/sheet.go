package display

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/runtime/schema"
)

// The limits on a sheet that a script declares.
const (
	MaxSheetFrames = 4096
	maxSheetText   = 16384
	maxFrameRate   = 1000
)

// Sheet cuts an image into a grid of frames, which count from 1 along each row in turn.
type Sheet struct {
	Columns, Rows int
	// Margin is the pixels around the grid, and Spacing those between two frames.
	Margin, Spacing int
	// FrameRate is for a sheet with no Animations, which plays all its frames.
	FrameRate  float64
	Animations []SheetAnimation `json:",omitempty"`
}

// SheetAnimation is a named list of frames. FrameRate is in frames a second.
type SheetAnimation struct {
	Name      string
	Frames    []int
	FrameRate float64
	Loop      bool
}

// sheetType holds a Sheet as its JSON. A string is shared by every instance of a class,
// where a table would be copied into each of them.
var sheetType = &schema.Type{Kind: schema.KindString, MaxLength: maxSheetText, Accept: func(text string) error {
	_, err := ParseSheet(text)
	return err
}}

// Text checks the sheet, and returns it as the value for a Visual's Sheet.
func (s *Sheet) Text() (string, error) {
	if err := s.check(); err != nil {
		return "", err
	}
	text, err := json.Marshal(s)
	if len(text) > maxSheetText {
		return "", errors.New("the animations have too many frames for one sheet; split the image, or export it from Aseprite")
	}
	return string(text), err
}

// ParseSheet undoes Text. It returns nil for "".
func ParseSheet(text string) (sheet *Sheet, err error) {
	if text == "" {
		return nil, nil
	}
	if json.Unmarshal([]byte(text), &sheet) != nil || sheet == nil {
		return nil, fmt.Errorf("expected a grid such as SpriteSheet{ Columns = 4 }, got %.60q; "+
			"Aseprite's JSON needs no Sheet, since it is found beside the image", text)
	}
	if err := sheet.check(); err != nil {
		return nil, err
	}
	return sheet, nil
}

func (s *Sheet) check() error {
	switch {
	case min(s.Columns, s.Rows) < 1:
		return errors.New("a sheet needs at least 1 of both Columns and Rows")
	case max(s.Columns, s.Rows) > MaxSheetFrames || s.Columns*s.Rows > MaxSheetFrames:
		return fmt.Errorf("a sheet may have %d frames; Columns and Rows count frames, not pixels", MaxSheetFrames)
	case min(s.Margin, s.Spacing) < 0:
		return errors.New("the Margin and the Spacing of a sheet cannot be negative")
	}
	if err := checkFrameRate(s.FrameRate); err != nil {
		return err
	}
	for _, animation := range s.Animations {
		if err := s.CheckAnimation(animation); err != nil {
			return err
		}
	}
	return nil
}

// CheckAnimation reports what keeps an animation from being played on this grid.
func (s *Sheet) CheckAnimation(animation SheetAnimation) error {
	if len(animation.Frames) == 0 {
		return fmt.Errorf("the animation %q has no frames; list them, as in { 1, 2, 3 }, or give From and To", animation.Name)
	}
	for _, frame := range animation.Frames {
		if count := s.Columns * s.Rows; frame < 1 || frame > count {
			return fmt.Errorf("the animation %q has the frame %d, and the sheet's frames count from 1 to %d", animation.Name, frame, count)
		}
	}
	return checkFrameRate(animation.FrameRate)
}

func checkFrameRate(rate float64) error {
	if rate <= 0 || rate > maxFrameRate {
		return fmt.Errorf("a FrameRate is in frames a second, above 0 and up to %d; got %g", maxFrameRate, rate)
	}
	return nil
}
