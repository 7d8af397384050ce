package save

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

func entry(key string, value schema.Value) schema.Entry {
	return schema.Entry{Key: schema.String(key), Value: value}
}

// Users' stores hold this text, so it must read the same in every release.
func TestTheStoredFormat(t *testing.T) {
	const text = `{"Best":{"$number":"-inf"},"Coins":9007199254740992,"Done":[true,0.1,1e+300],"Facing":{"$rotator":[1,2,3]},` +
		`"Home":{"$vector":[1,2.5,-3]},"Name":"Zoë \"\\\u000a","Odd":{"$map":[["$map",{}]]},"Raw":{"$bytes":"/wA="},"Stars":{"$map":[[2,3]]}}`
	values := schema.Map(
		entry("Best", schema.Float(math.Inf(-1))), entry("Coins", schema.Int(1<<53)),
		entry("Done", schema.List(schema.Bool(true), schema.Float(0.1), schema.Float(1e300))),
		entry("Facing", schema.Rotator(geom.Rotator{Pitch: 1, Yaw: 2, Roll: 3})), entry("Home", schema.Vector(geom.Vector{X: 1, Y: 2.5, Z: -3})),
		entry("Name", schema.String("Zoë \"\\\n")), entry("Odd", schema.Map(entry("$map", schema.Map()))), entry("Raw", schema.String("\xff\x00")),
		entry("Stars", schema.Map(schema.Entry{Key: schema.Int(2), Value: schema.Int(3)})),
	)
	if data, err := encode(values); string(data) != text {
		t.Errorf("wrote %s (%v)", data, err)
	}
	if read, err := decode([]byte(text)); !read.Equal(values) {
		t.Errorf("read other values (%v)", err)
	}
}

func drawValue(t *rapid.T, kinds, depth int) schema.Value {
	switch rapid.IntRange(0, kinds-1).Draw(t, "kind") {
	case 0:
		return schema.Float(rapid.Float64().Draw(t, "number"))
	case 1:
		return schema.String(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{tagMap, tagVector, "", "\xc3"})).Draw(t, "text"))
	case 2:
		return schema.Vector(geom.Vector{Y: rapid.Float64().Draw(t, "y")})
	}
	var items []schema.Value
	var entries []schema.Entry
	for range rapid.IntRange(0, depth).Draw(t, "size") {
		items = append(items, drawValue(t, 5, depth-1))
		entries = append(entries, schema.Entry{Key: drawValue(t, 2, 0), Value: items[len(items)-1]})
	}
	if rapid.Bool().Draw(t, "isList") {
		return schema.List(items...)
	}
	return schema.Map(entries...)
}

func TestAnyValueComesBackEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := schema.Map(entry("A", drawValue(t, 8, 4)))
		data, _ := encode(values)
		if read, err := decode(data); !json.Valid(data) || bytes.IndexByte(data, 0) >= 0 || !read.Equal(values) {
			t.Fatalf("%s: %v", data, err)
		}
	})
}

func TestASaveThatIsTooLargeIsRefused(t *testing.T) {
	for extra, want := range []error{nil, errTooLarge} {
		text := strings.Repeat("x", MaxDataBytes-len(`{"A":""}`)+extra)
		if _, err := encode(schema.Map(entry("A", schema.String(text)))); !errors.Is(err, want) {
			t.Errorf("%d bytes over the limit gave %v", extra, err)
		}
	}
}
