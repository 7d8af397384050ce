package experience

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// mergeOptions lays overrides over an experience's defaults. An override takes the type of its
// default, since one from a command line is only text.
func mergeOptions(defaults map[string]any, overrides ...map[string]any) (map[string]any, error) {
	merged := map[string]any{}
	maps.Copy(merged, defaults)
	for _, layer := range overrides {
		for _, name := range slices.Sorted(maps.Keys(layer)) {
			value, err := likeDefault(layer[name], engine.ValueOf(defaults[name]))
			if err != nil {
				return nil, fmt.Errorf("option %s: %w", name, err)
			}
			merged[name] = value
		}
	}
	return merged, nil
}

func likeDefault(value any, initial schema.Value) (any, error) {
	given := engine.ValueOf(value)
	text := given.Text()
	if given.Kind() != schema.KindString {
		text = given.String()
	}
	switch initial.Kind() {
	case schema.KindBool:
		if text != "true" && text != "false" {
			return nil, fmt.Errorf("expected true or false, like its default, got %s", given)
		}
		return text == "true", nil
	case schema.KindInt, schema.KindFloat:
		if given.Kind() == schema.KindInt || given.Kind() == schema.KindFloat {
			return given.Float(), nil
		}
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || number-number != 0 {
			return nil, fmt.Errorf("expected a number, like its default of %s, got %s", initial, given)
		}
		return number, nil
	case schema.KindString:
		return text, nil
	default:
		return value, nil
	}
}
