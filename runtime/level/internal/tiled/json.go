package tiled

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

// jsonValue is a JSON value that knows its line.
type jsonValue struct {
	Place
	// key is its name in the object that holds it.
	key string
	// kind is "string", "float", "bool", "class" for an object, "list", or "" for null.
	kind  string
	text  string
	items []*jsonValue
}

func (v *jsonValue) member(key string) *jsonValue {
	for _, item := range v.items {
		if item.key == key {
			return item
		}
	}
	return &jsonValue{Place: v.Place}
}

type jsonParser struct {
	decoder *json.Decoder
	source  string
	budget  *int
	at      Place
	counted int
}

func parseJSON(file, text string, budget *int) (*element, error) {
	var whole json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &whole)); ok {
		offset := min(max(int(syntax.Offset)-1, 0), len(text))
		at := Place{file, 1 + strings.Count(text[:offset], "\n")}
		if lookalike := textfile.Lookalike(text, offset); lookalike != "" {
			return nil, at.Errorf("bad JSON: %s", lookalike)
		}
		if strings.HasPrefix(syntax.Error(), "unexpected end") {
			return nil, at.Errorf("the file ends too soon; save it again from Tiled")
		}
		return nil, at.Errorf("bad JSON: %w", syntax)
	}
	p := &jsonParser{decoder: json.NewDecoder(strings.NewReader(text)), source: text, budget: budget, at: Place{file, 1}}
	p.decoder.UseNumber()
	root, err := p.value("", 0, false)
	if err != nil {
		return nil, err
	}
	return elementOf(root, rootName(root)), nil
}

func (p *jsonParser) placeAt(offset int) Place {
	p.at.Line += strings.Count(p.source[p.counted:offset], "\n")
	p.counted = offset
	return p.at
}

func (p *jsonParser) value(key string, depth int, inProperty bool) (*jsonValue, error) {
	if key == "data" && !inProperty {
		return p.cells()
	}
	token, err := p.decoder.Token()
	v := &jsonValue{Place: p.placeAt(int(p.decoder.InputOffset())), key: key}
	if err != nil {
		return nil, v.Errorf("bad JSON: %w", err)
	}
	if err := checkSize(v.Place, depth, p.budget); err != nil {
		return nil, err
	}
	switch t := token.(type) {
	case string:
		v.kind, v.text = "string", t
	case json.Number:
		v.kind, v.text = "float", t.String()
	case bool:
		v.kind, v.text = "bool", strconv.FormatBool(t)
	case json.Delim:
		v.kind = "list"
		if t == '{' {
			v.kind = "class"
		}
		return v, p.items(v, depth+1, inProperty || strings.HasSuffix(key, "properties"))
	}
	return v, nil
}

func (p *jsonParser) items(v *jsonValue, depth int, inProperty bool) error {
	for p.decoder.More() {
		key := ""
		if v.kind == "class" {
			token, _ := p.decoder.Token() // the whole text has been found valid
			key, _ = token.(string)
		}
		item, err := p.value(key, depth, inProperty)
		if err != nil {
			return err
		}
		v.items = append(v.items, item)
	}
	_, err := p.decoder.Token()
	return err
}

// cells keeps a layer's array of tiles as the CSV that is between its brackets.
func (p *jsonParser) cells() (*jsonValue, error) {
	var raw json.RawMessage
	if err := p.decoder.Decode(&raw); err != nil {
		return nil, p.at.Errorf("bad JSON: %w", err)
	}
	v := &jsonValue{Place: p.placeAt(int(p.decoder.InputOffset()) - len(raw)), key: "data", kind: "string"}
	if json.Unmarshal(raw, &v.text) != nil {
		v.kind, v.text = "list", strings.Trim(string(raw), "[]")
	}
	return v, nil
}

// rootName tells the kind of file, which old ones do not state.
func rootName(root *jsonValue) string {
	switch {
	case root.member("layers").kind != "" && root.member("tilewidth").kind != "":
		return "map"
	case root.member("type").text != "":
		return root.member("type").text
	case root.member("object").kind != "":
		return "template"
	case root.member("tilewidth").kind != "":
		return "tileset"
	}
	return ""
}

// elementOf gives a JSON object the shape that it has in XML.
func elementOf(v *jsonValue, name string) *element {
	e := &element{Place: v.Place, name: name}
	for _, m := range v.items {
		switch m.key {
		case "layers":
			for _, layer := range m.items {
				e.add(layerOf(layer))
			}
		case "tilesets", "objects", "chunks":
			for _, item := range m.items {
				e.add(elementOf(item, strings.TrimSuffix(m.key, "s")))
			}
		case "tiles", "tileproperties":
			for _, item := range m.items {
				e.add(tileOf(item, m.key))
			}
		case "tileset", "object", "tileoffset":
			e.add(elementOf(m, m.key))
		case "animation":
			animation := &element{Place: m.Place, name: m.key}
			for _, frame := range m.items {
				animation.add(elementOf(frame, "frame"))
			}
			e.add(animation)
		case "properties":
			e.add(propertiesOf(m))
		case "data":
			e.text, e.Place = m.text, m.Place
		case "polygon", "polyline":
			e.add(outlineOf(m))
		case "text":
			e.add(&element{Place: m.Place, name: "text", text: m.member("text").text})
		case "ellipse", "capsule", "point":
			if m.text == "true" {
				e.add(&element{Place: m.Place, name: m.key})
			}
		default:
			if m.kind != "" && len(e.attributes) < maxAttributes {
				e.set(m.key, m.text)
			}
		}
	}
	return e
}

func layerOf(v *jsonValue) *element {
	kind := v.member("type").text
	if kind != "tilelayer" {
		return elementOf(v, kind)
	}
	e := elementOf(v, "layer")
	data := &element{Place: e.Place, name: "data", text: e.text, children: e.children}
	if v.member("data").kind != "list" {
		data.attributes = e.attributes
	}
	e.Place = v.Place
	e.children = []*element{data, propertiesOf(v.member("properties"))}
	return e
}

// tileOf also reads the form from before Tiled 1.2, where a tile's id is its key.
func tileOf(v *jsonValue, from string) *element {
	e := &element{Place: v.Place, name: "tile"}
	if from == "tiles" {
		e = elementOf(v, "tile")
	} else {
		e.add(propertiesOf(v))
	}
	if v.key != "" {
		e.set("id", v.key)
	}
	e.add(&element{Place: v.Place, name: "image", attributes: []attribute{
		{"width", orZero(e.get("imagewidth"))}, {"height", orZero(e.get("imageheight"))},
	}})
	return e
}

func outlineOf(v *jsonValue) *element {
	points := make([]string, len(v.items))
	for i, point := range v.items {
		points[i] = point.member("x").text + "," + point.member("y").text
	}
	return &element{Place: v.Place, name: v.key, attributes: []attribute{{"points", strings.Join(points, " ")}}}
}

// propertiesOf reads a list of typed properties, or an object: a class's members, or an old file's properties.
func propertiesOf(v *jsonValue) *element {
	e := &element{Place: v.Place, name: "properties"}
	for _, item := range v.items {
		var property *element
		if v.kind == "list" {
			property = propertyOf(item.member("value"), item.member("type").text, item.Place)
			property.set("name", item.member("name").text)
		} else {
			property = propertyOf(item, "", item.Place)
			property.set("name", item.key)
		}
		e.add(property)
	}
	return e
}

// numberOrID is the type of a property that reads as a NumberOrID. No file of Tiled's has it.
const numberOrID = "int or object"

var (
	savedColor    = regexp.MustCompile(`^#[0-9a-f]{8}$`)
	savedObjectID = regexp.MustCompile(`^[0-9]{1,9}$`)
)

// typeOfUntyped tells the type of a class's member from the way in which Tiled writes each type.
func typeOfUntyped(value *jsonValue) string {
	switch {
	case value.kind == "string" && savedColor.MatchString(value.text):
		return "color"
	case value.kind == "float" && savedObjectID.MatchString(value.text):
		return numberOrID
	}
	return value.kind
}

func propertyOf(value *jsonValue, kind string, at Place) *element {
	if kind == "" {
		kind = typeOfUntyped(value)
	}
	e := &element{Place: at, name: "property", attributes: []attribute{{"type", kind}, {"value", value.text}}}
	switch value.kind {
	case "class":
		e.add(propertiesOf(value))
	case "list":
		for _, item := range value.items {
			child := propertyOf(item.member("value"), item.member("type").text, item.Place)
			child.name = "item"
			e.add(child)
		}
	}
	return e
}
