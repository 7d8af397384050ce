package save

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A record's data is JSON. It reads without the class that wrote it, which a migration no longer has.
// What JSON lacks is an object with one key, a tag:
//
//	{"$vector": [x, y, z]}   {"$rotator": [pitch, yaw, roll]}   {"$number": "inf" | "-inf"}
//	{"$bytes": "base64"}     a string that is not UTF-8, or holds a zero byte
//	{"$map": [[key, value]]} a table with a key that is not text, or that starts with $
const (
	tagVector  = "$vector"
	tagRotator = "$rotator"
	tagNumber  = "$number"
	tagBytes   = "$bytes"
	tagMap     = "$map"
)

// encode gives equal values equal bytes.
func encode(values schema.Value) ([]byte, error) {
	data, err := appendValue(nil, values)
	if err == nil && len(data) > MaxDataBytes {
		err = errTooLarge
	}
	return data, err
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB; spread it over several slots", MaxDataBytes>>20)

func appendValue(to []byte, v schema.Value) ([]byte, error) {
	if len(to) > MaxDataBytes {
		return nil, errTooLarge
	}
	switch v.Kind() {
	case schema.KindBool:
		return strconv.AppendBool(to, v.Bool()), nil
	case schema.KindInt, schema.KindFloat:
		if math.IsNaN(v.Float()) {
			return nil, errors.New("NaN cannot be saved")
		}
		return appendNumber(to, v.Float()), nil
	case schema.KindString:
		return appendString(to, v.Text()), nil
	case schema.KindVector:
		return appendTriple(to, tagVector, v.Vector().X, v.Vector().Y, v.Vector().Z), nil
	case schema.KindRotator:
		return appendTriple(to, tagRotator, v.Rotator().Pitch, v.Rotator().Yaw, v.Rotator().Roll), nil
	case schema.KindList, schema.KindStruct, schema.KindMap:
		return appendCollection(to, v.Collection())
	}
	return nil, fmt.Errorf("%s cannot be saved", v)
}

func appendTag(to []byte, tag string) []byte { return append(to, `{"`+tag+`":`...) }

func appendNumber(to []byte, n float64) []byte {
	switch {
	case math.IsInf(n, 1):
		return append(appendTag(to, tagNumber), `"inf"}`...)
	case math.IsInf(n, -1):
		return append(appendTag(to, tagNumber), `"-inf"}`...)
	case n == math.Trunc(n) && math.Abs(n) <= schema.MaxInt:
		return strconv.AppendInt(to, int64(n), 10)
	}
	return strconv.AppendFloat(to, n, 'g', -1, 64)
}

func appendTriple(to []byte, tag string, a, b, c float64) []byte {
	to = appendNumber(append(appendTag(to, tag), '['), a)
	to = appendNumber(append(to, ','), b)
	return append(appendNumber(append(to, ','), c), "]}"...)
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func appendString(to []byte, s string) []byte {
	if !isText(s) {
		to = append(appendTag(to, tagBytes), '"')
		return append(base64.StdEncoding.AppendEncode(to, []byte(s)), `"}`...)
	}
	to = append(to, '"')
	for i := range len(s) {
		switch b := s[i]; {
		case b == '"' || b == '\\':
			to = append(to, '\\', b)
		case b < ' ':
			to = fmt.Appendf(to, `\u%04x`, b)
		default:
			to = append(to, b)
		}
	}
	return append(to, '"')
}

func hasPlainKeys(c *schema.Collection) bool {
	for i := range c.Len() {
		if key := c.KeyAt(i); key.Kind() != schema.KindString || !isText(key.Text()) || strings.HasPrefix(key.Text(), "$") {
			return false
		}
	}
	return true
}

func appendCollection(to []byte, c *schema.Collection) (_ []byte, err error) {
	isList := c.Kind() == schema.KindList
	open, beforeKey, afterKey, afterValue, end := "{", "", ":", "", "}"
	if isList {
		open, end = "[", "]"
	} else if !hasPlainKeys(c) {
		open, beforeKey, afterKey, afterValue, end = `{"`+tagMap+`":[`, "[", ",", "]", "]}"
	}
	to = append(to, open...)
	for i := range c.Len() {
		if i > 0 {
			to = append(to, ',')
		}
		if !isList {
			if to, err = appendValue(append(to, beforeKey...), c.KeyAt(i)); err != nil {
				return nil, err
			}
			to = append(to, afterKey...)
		}
		if to, err = appendValue(to, c.At(i)); err != nil {
			return nil, err
		}
		to = append(to, afterValue...)
	}
	return append(to, end...), nil
}

// decode returns a Map of the stored values by name.
func decode(data []byte) (schema.Value, error) {
	var parsed map[string]any
	if err := json.Unmarshal(data, &parsed); err != nil || parsed == nil || !utf8.Valid(data) {
		return schema.Value{}, errors.New("the stored data is damaged: it is not a JSON object")
	}
	values, err := fromJSON(parsed)
	if err == nil && values.Kind() != schema.KindMap {
		err = errors.New("it is not a table")
	}
	if err != nil {
		return schema.Value{}, fmt.Errorf("the stored data is damaged: %w", err)
	}
	return values, nil
}

func fromJSON(parsed any) (_ schema.Value, err error) {
	switch v := parsed.(type) {
	case bool:
		return schema.Bool(v), nil
	case float64:
		return schema.Float(v), nil
	case string:
		return schema.String(v), nil
	case []any:
		items := make([]schema.Value, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = fromJSON(v[i])
		}
		return schema.List(items...), err
	case map[string]any:
		entries := make([]schema.Entry, 0, len(v))
		for key, item := range v {
			if len(v) == 1 && strings.HasPrefix(key, "$") {
				return fromTagged(key, item)
			}
			value, err := fromJSON(item)
			if err != nil {
				return value, err
			}
			entries = append(entries, schema.Entry{Key: schema.String(key), Value: value})
		}
		return schema.Map(entries...), nil
	}
	return schema.Value{}, errors.New("it holds a null")
}

func fromTagged(tag string, content any) (schema.Value, error) {
	text, isString := content.(string)
	list, isList := content.([]any)
	triple, isTriple := tripleOf(list)
	switch {
	case tag == tagNumber && text == "inf":
		return schema.Float(math.Inf(1)), nil
	case tag == tagNumber && text == "-inf":
		return schema.Float(math.Inf(-1)), nil
	case tag == tagBytes && isString:
		raw, err := base64.StdEncoding.DecodeString(text)
		return schema.String(string(raw)), err
	case tag == tagVector && isTriple:
		return schema.Vector(geom.Vector{X: triple[0], Y: triple[1], Z: triple[2]}), nil
	case tag == tagRotator && isTriple:
		return schema.Rotator(geom.Rotator{Pitch: triple[0], Yaw: triple[1], Roll: triple[2]}), nil
	case tag == tagMap && isList:
		return fromPairs(list)
	}
	return schema.Value{}, fmt.Errorf("it holds a %.40q that cannot be read", tag)
}

func tripleOf(list []any) (triple [3]float64, ok bool) {
	ok = len(list) == len(triple)
	for i := 0; ok && i < len(triple); i++ {
		triple[i], ok = list[i].(float64)
	}
	return triple, ok
}

func fromPairs(pairs []any) (schema.Value, error) {
	entries := make([]schema.Entry, len(pairs))
	for i, item := range pairs {
		value, err := fromJSON(item)
		if err != nil {
			return value, err
		}
		pair := value.Collection()
		if value.Kind() != schema.KindList || pair.Len() != 2 || pair.At(0).Kind() != schema.KindString && pair.At(0).Kind() != schema.KindFloat {
			return schema.Value{}, fmt.Errorf("it holds a %q that cannot be read", tagMap)
		}
		entries[i] = schema.Entry{Key: pair.At(0), Value: pair.At(1)}
	}
	return schema.Map(entries...), nil
}
