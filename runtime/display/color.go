package display

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/schema"
)

var namedColors = map[string]string{
	"black": "#111318", "gray": "#8b929e", "white": "#f5f6f8", "brown": "#9a6b45",
	"red": "#ef4b4b", "orange": "#f5923a", "yellow": "#f4d03f", "green": "#4cc46b",
	"cyan": "#3fd0dc", "blue": "#4a8df6", "purple": "#a26bf0", "pink": "#f27ab8",
}

var colorType = &schema.Type{Kind: schema.KindString, MaxLength: 64, Accept: checkColor}

func checkColor(color string) error {
	digits, isHex := strings.CutPrefix(color, "#")
	isHex = isHex && (len(digits) == 3 || len(digits) == 6) && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	if color == "" || isHex || namedColors[color] != "" {
		return nil
	}
	names := slices.Sorted(maps.Keys(namedColors))
	return fmt.Errorf(`expected a colour such as "#ff8800", or one of %s, got %q%s`, strings.Join(names, ", "), color, suggest.Hint(color, names))
}

// hexColor returns a checked colour as "#rrggbb", or "" for none.
func hexColor(color schema.Value) string {
	text := color.Text()
	if hex, named := namedColors[text]; named {
		return hex
	}
	if len(text) == len("#rgb") {
		text = string([]byte{'#', text[1], text[1], text[2], text[2], text[3], text[3]})
	}
	return strings.ToLower(text)
}

// HexColor returns a colour that a Visual accepts as "#rrggbb".
func HexColor(color string) string { return hexColor(schema.String(color)) }

// ParseColor is HexColor for a colour that has not been checked.
func ParseColor(color string) (string, error) { return HexColor(color), checkColor(color) }
