package level

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Placements returns the map's walls, and then an actor for each of its objects, in the file's order.
func (m *Map) Placements(catalog Catalog) ([]experience.Placement, error) {
	finder, walls := newFinder(catalog), slices.Clone(m.walls)
	actors := make([]experience.Placement, len(m.objects))
	for i, o := range m.objects {
		class, err := finder.class(o.Class, o.String())
		if err != nil {
			return nil, experience.At(o.String(), err)
		}
		p := &placer{object: o, class: class, finder: finder, values: engine.Values{}, converter: converter{m: m}}
		if class == nil {
			p.class, p.isPlain = engine.ActorClass, true
			if o.solid && o.isBox() {
				p.class = WallClass
			} else if o.solid {
				walls = append(walls, o.outline()...)
			}
		}
		if actors[i], err = p.place(); err != nil {
			return nil, err
		}
	}
	placements := make([]experience.Placement, len(walls), len(walls)+len(actors))
	for i, w := range walls {
		placements[i] = experience.Placement{
			Class: experience.Ref{Value: WallClass, Where: w.at.String()}, LevelID: w.id,
			Values: engine.Values{"Location": w.center, "Rotation": geom.Rotator{Yaw: w.yaw}, "Size": w.size},
		}
	}
	return append(placements, actors...), nil
}

// placer makes the placement of one object.
type placer struct {
	converter
	object *object
	class  *engine.Class
	// isPlain says that the object's class names none of the game's.
	isPlain bool
	finder  *finder
	values  engine.Values
	links   []link
}

// link is a property whose value refers to other actors.
type link struct {
	property *schema.Property
	value    any
}

func (p *placer) place() (experience.Placement, error) {
	o := p.object
	p.setShape()
	for _, property := range o.Properties {
		if err := p.set(property); err != nil {
			return experience.Placement{}, property.Errorf("%s: %w", p.title(), err)
		}
	}
	if err := p.raise(); err != nil {
		return experience.Placement{}, err
	}
	p.setTags()
	placement := experience.Placement{
		Class: experience.Ref{Value: p.class, Where: o.String()}, Name: o.Name, Values: p.values, LevelID: levelID(tiled.ObjectID(o.ID)),
	}
	if m, links := p.m, p.links; len(links) > 0 {
		placement.Links = func(w *engine.World) engine.Values {
			values, c := engine.Values{}, converter{m: m, world: w}
			for _, l := range links {
				values[l.property.Name], _ = c.convert(l.value, l.property.Type, l.property.Default()) // set has found that it converts
			}
			return values
		}
	}
	return placement, nil
}

func (p *placer) title() string {
	if p.object.Name != "" {
		return fmt.Sprintf("object %.60q", p.object.Name)
	}
	if p.object.ID < 0 {
		return "an object"
	}
	return fmt.Sprintf("object %d", p.object.ID)
}

// declared returns the class's property of that name, if it has one of that kind that may be written.
func (p *placer) declared(name string, kind schema.Kind) *schema.Property {
	if property := p.class.Layout().Property(name); property != nil && property.Type.Kind == kind && property.ReadOnly == "" {
		return property
	}
	return nil
}

// setShape gives the class what it declares of the object's geometry.
func (p *placer) setShape() {
	o := p.object
	p.values["Location"] = o.location()
	if o.Rotation != 0 {
		p.values["Rotation"] = geom.Rotator{Yaw: o.Rotation}.Normalized()
	}
	hasArea := o.Size.X > 0 && o.Size.Y > 0
	if size := p.declared("Size", schema.KindVector); size != nil && hasArea {
		height := size.Default().Vector().Z
		if o.solid && p.class.IsA(WallClass) {
			height = o.height.size
		} else if height == 0 {
			height = defaultWallHeight
		}
		p.values["Size"] = vector(o.Size, height)
	}
	if p.declared("Radius", schema.KindFloat) != nil && hasArea && o.Shape == tiled.Ellipse {
		p.values["Radius"] = (o.Size.X + o.Size.Y) / 4
	}
	if points := p.declared("Points", schema.KindList); points != nil && points.Type.Of.Kind == schema.KindVector && len(o.Points) > 0 {
		p.values["Points"] = o.points()
	}
}

// raise applies the object's own Z and Height, unless its class has properties of those names.
func (p *placer) raise() (err error) {
	for _, pair := range [][2]string{{"Z", "Location"}, {"Height", "Size"}} {
		name, target := pair[0], pair[1]
		v, isSet := p.values[target].(geom.Vector)
		if property := p.object.Properties.Find(name); property != nil && isSet && p.member(name) == "" {
			if v.Z, err = metres(property, 0); err != nil {
				return err
			}
			p.values[target] = v
		}
	}
	return nil
}

func (p *placer) setTags() {
	given, _ := p.values["Tags"].([]any)
	if p.object.Class == "" && len(given) == 0 {
		delete(p.values, "Tags")
		return
	}
	tags := slices.Clone(p.class.Settings().Tags)
	for _, tag := range append([]any{p.object.Class}, given...) {
		if name, _ := tag.(string); name != "" && !slices.Contains(tags, name) {
			tags = append(tags, name)
		}
	}
	p.values["Tags"] = tags
}

// member returns the property or setting of the class that name means in any letter case, or "".
func (p *placer) member(name string) string {
	if _, isSetting := p.class.Setting(name); isSetting || p.class.Layout().Property(name) != nil {
		return name
	}
	return p.finder.members(p.class)[fold(name)]
}

func (p *placer) set(property tiled.Property) error {
	name := p.member(property.Name)
	if name == "" {
		first, _ := utf8.DecodeRuneInString(property.Name)
		if p.isPlain || !unicode.IsUpper(first) || property.Name == "Z" || property.Name == "Height" {
			return nil
		}
		return p.class.CheckValues(engine.Values{property.Name: nil}) // it names the nearest
	}
	if p.isPlain && name != property.Name {
		return nil // "team" or "owner" on an object of no class is the map's own business
	}
	p.sawReference = false
	value, err := p.valueOf(name, property.Value)
	if err != nil {
		return fmt.Errorf("%s.%s: %w", p.class.Name(), name, err)
	}
	if err := p.class.CheckValues(engine.Values{name: value}); err != nil {
		return err
	}
	p.values[name] = value
	if p.sawReference {
		p.links = append(p.links, link{p.class.Layout().Property(name), property.Value})
	}
	return nil
}

func (p *placer) valueOf(name string, value any) (any, error) {
	if property := p.class.Layout().Property(name); property != nil {
		return p.convert(value, property.Type, property.Default())
	}
	setting, _ := p.class.Setting(name)
	if module, isText := value.(string); isText && setting.Base != nil {
		for _, class := range p.finder.BuiltIn {
			if class.Name() == module {
				return class, nil
			}
		}
		return p.finder.Module(strings.TrimSpace(module))
	}
	t := &schema.Type{}
	switch setting.Default.(type) {
	case bool:
		t.Kind = schema.KindBool
	case float64:
		t.Kind = schema.KindFloat
	case []string:
		t.Kind, t.Of = schema.KindList, &schema.Type{Kind: schema.KindString}
	}
	return p.convert(value, t, t.New())
}
