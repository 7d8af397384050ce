package api

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/datatable"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// This file has the types of strings that name something: a class, an asset, a row, or a translation. A DataTable follows them.

// nameTarget is the Target of such a String. It admits no object, since only a Ref holds one.
type nameTarget struct {
	kind string
	// of is a Class's Base or a Row's Table: a value or the name of a module. It is nil if the script gave none.
	of lua.LValue
}

func (nameTarget) Admits(schema.Referent) bool { return false }
func (t nameTarget) Name() string              { return t.kind }

// bareNameTypes holds what each of their functions stands for when it is not called.
var bareNameTypes = map[lua.LValue]*schema.Type{}

func declareNameTypes(types bind.Namespace) {
	declare := func(name, doc string, bare schema.Type, option typeOption) *bind.Entry {
		table := bind.Struct(name+"Options", slices.Concat([]typeOption{option, defaultOption("string", "Empty if left out.")}, propertyOptions)...)
		entry := types.Function(name, doc,
			bind.TryFn1(table.Named("options"), typeKind.Type, func(_ bind.Call, o typeOptions) (*schema.Property, error) {
				if o.Target == nil && o.Asset == 0 {
					o.Target, o.Asset = bare.Target, bare.Asset
				}
				return o.property(schema.KindString)
			}))
		bare.Kind = schema.KindString
		bareNameTypes[entry.Value()] = &bare
		return entry
	}
	const isFollowed = " It is a string, and empty for none. A `DataTable` checks that it leads somewhere."
	target := func(o *typeOptions) *schema.Target { return &o.Target }
	declare("Class", "The name of a module that returns a class."+isFollowed, schema.Type{Target: nameTarget{kind: "Class"}},
		bind.Field("Base", nameTargetType("Class", "Object|string"), "What the class must be, or extend.", target)).
		Example(`local pickup = Type.Class{ Base = Actor }`)
	declare("Row", "The name of a row of a `DataTable`."+isFollowed, schema.Type{Target: nameTarget{kind: "Row"}},
		bind.Field("Table", nameTargetType("Row", "table|string"), "The table, or the name of a module that returns it; the same table if left out.", target)).
		Example(`local drops = Type.List{ Of = Type.Row{ Table = "items" } }`)
	kind := bind.Convert(bind.Enum[schema.AssetKind]("Image", "Sprite", "Sound", "Font"),
		func(_ bind.Call, kind schema.AssetKind) (schema.AssetKind, error) {
			return schema.ImageAsset + kind, nil
		})
	declare("Asset", "The name of a file under `assets/`."+isFollowed, schema.Type{Asset: schema.SpriteAsset},
		bind.Field("Kind", kind, "`Sprite` if left out: an image, or a sheet that Aseprite exported.", func(o *typeOptions) *schema.AssetKind { return &o.Asset })).
		Example(`local hit = Type.Asset{ Kind = "Sound" }`)
	declare("Text", "A string for players to read. In a sheet its cell is the key of a [translation](translations.md), and the row holds `Text(key)`.",
		schema.Type{Target: nameTarget{kind: datatable.TextTarget}}, lengthOption("characters"))
}

func nameTargetType(kind, typeName string) bind.Type[schema.Target] {
	return bind.NewType(typeName, func(c bind.Call, value lua.LValue) (schema.Target, error) {
		var err error
		if name, isName := value.(lua.LString); isName {
			if _, err = c.ModulePath(string(name)); errors.Is(err, machine.ErrPrivate) {
				err = nil
			}
		} else if kind == "Class" {
			_, err = c.ToClass(value, nil)
		} else {
			_, err = asDataTable(c.Machine, value)
		}
		return nameTarget{kind, value}, err
	}, nil)
}

func asDataTable(m *machine.Machine, value lua.LValue) (*schema.Collection, error) {
	if value.Type() == lua.LTUserData {
		if table, err := m.ToSchema(value); err == nil && table.Kind() == schema.KindMap {
			return table.Collection(), nil
		}
	}
	return nil, bind.Expected("a DataTable or the name of a module that returns one", value)
}

// followNames checks the names in a table's rows. It waits until the module has run, since the class that a row names
// may well require the table. A client leaves it to the server, which has every module.
func (rows tableRows) followNames(m *machine.Machine) error {
	if m.Engine.NetMode() == engine.Client {
		return nil
	}
	return m.CheckLater(func(needs func(path string)) error {
		f := nameFollower{m: m, tableRows: rows, needs: needs}
		for position, entry := range rows.entries {
			f.position = position
			if err := f.follow(entry.Value, entry.Value.Collection().Type(), nil); err != nil {
				return err
			}
		}
		return nil
	})
}

type nameFollower struct {
	m *machine.Machine
	tableRows
	needs func(path string)
	// position is that of the row that is being followed, and missingAssets counts the warnings so far.
	position, missingAssets int
}

// A table that was made before its art would otherwise fill the log.
const maxMissingAssets = 20

func (f *nameFollower) follow(value schema.Value, t *schema.Type, field []string) error {
	if c := value.Collection(); c != nil {
		return f.followAll(c, t, field)
	}
	name := value.Text()
	if name == "" {
		return nil
	}
	// A placeholder stands in for a missing asset, and the game goes on.
	if t.Asset != 0 && f.missingAssets < maxMissingAssets {
		if why := f.m.Program().Files().WhyNoAsset(name, program.FilesOfKind[t.Asset]...); why != "" {
			f.missingAssets++
			f.m.Warn(f.wrap(f.position, field, errors.New(why)).Error())
		}
	}
	var err error
	switch target, _ := t.Target.(nameTarget); target.kind {
	case "Class":
		err = f.findClass(name, target.of)
	case "Row":
		err = f.findRow(name, target.of)
	case datatable.TextTarget:
		f.noteText(name, field)
	}
	if err != nil {
		return f.wrap(f.position, field, err)
	}
	return nil
}

func (f *nameFollower) followAll(c *schema.Collection, t *schema.Type, field []string) (err error) {
	for i := 0; i < c.Len() && err == nil; i++ {
		if t.Kind == schema.KindStruct {
			err = f.follow(c.At(i), t.Fields[i].Type, append(field, t.Fields[i].Name))
			continue
		}
		if t.Key != nil {
			err = f.follow(c.KeyAt(i), t.Key, field)
		}
		if err == nil {
			err = f.follow(c.At(i), t.Of, field)
		}
	}
	return err
}

// noteText leaves a key to `gamehost check`, since the translations need not have been added yet.
func (f *nameFollower) noteText(text string, field []string) {
	audit := f.m.Engine.Translations().Audit
	if key, isKey := translation.BareKey(text); isKey && audit != nil {
		position, field := f.position, slices.Clone(field)
		audit.Uses = append(audit.Uses, translation.Use{Key: key, KnowsArguments: true, Wrap: func(err error) error { return f.wrap(position, field, err) }})
	}
}

func (f *nameFollower) findClass(name string, givenBase lua.LValue) (err error) {
	var base *engine.Class
	if givenBase != nil {
		if base, err = f.m.ToClass(givenBase, nil); err != nil {
			return err
		}
	}
	_, err = f.m.ClassNamed(name, base)
	return err
}

func (f *nameFollower) findRow(name string, given lua.LValue) (err error) {
	table, title := f.table.Collection(), "the table"
	if module, isName := given.(lua.LString); isName {
		// A save that takes a row away must be refused while this table still names it.
		path, _ := f.m.ModulePath(string(module)) // Require reports the same error
		f.needs(path)
		title = fmt.Sprintf("the table %q", string(module))
		if given, err = f.m.Require(string(module)); err != nil {
			return err
		}
	}
	if given != nil {
		if table, err = asDataTable(f.m, given); err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
	}
	if _, found := table.Find(schema.String(name)); found {
		return nil
	}
	names := make([]string, table.Len())
	for i := range names {
		names[i] = table.KeyAt(i).Text()
	}
	return fmt.Errorf("%s has no row %.60q%s", title, name, suggest.Hint(name, names))
}
