package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(92, "Data, tags and messages", "A tag is names with dots between them, such as `Status.Burning`, and counts as each tag above it.", func(t *bind.Topic) {
		declareDataTables(t)
		declareTagSets(t)
		declareMessages(t)
	})
}

// storedType hands a script the collection itself, and not a copy.
var storedType = bind.NewType("table", func(c bind.Call, value lua.LValue) (schema.Value, error) { return c.ToSchema(value) },
	func(c bind.Call, v schema.Value) lua.LValue { return c.Stored(v) })

type dataTable struct {
	fields []bind.Pair[*schema.Type]
	rows   []bind.Pair[schema.Value]
}

func makeDataTable(c bind.Call, table dataTable) (schema.Value, error) {
	row, err := typeOptions{fields: table.fields}.property(schema.KindStruct)
	if err != nil {
		return schema.Value{}, err
	}
	entries := make([]schema.Entry, len(table.rows))
	for i, pair := range table.rows {
		entries[i].Key = schema.String(pair.Name)
		if entries[i].Value, err = row.Type.Check(pair.Value); err != nil {
			return schema.Value{}, c.Place().In("Rows", pair.Name).Wrap(fmt.Errorf("row %s: %w", pair.Name, err))
		}
	}
	return schema.Map(entries...).Freeze(), nil
}

func declareDataTables(t *bind.Topic) {
	table := bind.Struct("DataTableTable",
		bind.Required("Fields", bind.Pairs(elementType), "The type, or just the default, of each column.", func(d *dataTable) *[]bind.Pair[*schema.Type] { return &d.fields }),
		bind.Required("Rows", bind.Pairs(storedType), "The rows by name.", func(d *dataTable) *[]bind.Pair[schema.Value] { return &d.rows }))
	result := storedType.As("table<string, any>")
	t.Function("DataTable", "Checks rows against their columns, fills in the defaults, and returns them read-only. "+
		"After a reload a module that requires the table sees the new rows; a row that an actor kept is the old one.",
		bind.TryFn1(table.Named("fields"), result, makeDataTable)).Example(`return DataTable{
  Fields = { Damage = Type.Int{ Min = 0 }, Range = 10 },
  Rows = { Rifle = { Damage = 7, Range = 80 }, Stick = { Damage = 1 } },
}`)
	t.Function("GetData", "Returns the rows that active `Action.AddData` actions have added under a name. Of two rows with one name, the later counts.",
		bind.TryFn1(bind.String.Named("name"), result, func(c bind.Call, name string) (schema.Value, error) {
			w, err := c.World()
			if err != nil {
				return schema.Value{}, err
			}
			d, err := directorOf(w)
			if err != nil {
				return schema.Value{}, err
			}
			return d.Data(name), nil
		}))
}

var tagSetKind = bind.NewKind[*tags.Set]("TagSet")

func declareTagSets(t *bind.Topic) {
	t.Function("TagSet", "Makes a set of tags, for this machine.", bind.Fn1(bind.List(tagType).Optional().Named("tags"), tagSetKind.Type,
		func(_ bind.Call, initial []string) *tags.Set {
			set := &tags.Set{}
			for _, tag := range initial {
				set.Add(tag)
			}
			return set
		}))
	tag, several := tagType.Named("tag"), bind.List(tagType).Named("tags")
	t.Function("TagMatches", "Tells whether a tag is another, or below it.",
		bind.Fn2(tag, tagType.Named("query"), bind.Bool, func(_ bind.Call, tag, query string) bool { return tags.Matches(tag, query) }))
	set := tagSetKind.In(t, "Counts tags: one that was added twice stays until it is removed twice.")
	set.Method("Add", "Counts a tag once more.", bind.Do1(tag, (*tags.Set).Add))
	set.Method("Remove", "Counts a tag once less.", bind.Do1(tag, (*tags.Set).Remove))
	set.Method("Has", "Tells whether it holds a tag, or one below that.", bind.Fn1(tag, bind.Bool, (*tags.Set).Has))
	set.Method("HasExact", "Tells whether it holds the tag itself.", bind.Fn1(tag, bind.Bool, (*tags.Set).HasExact))
	set.Method("HasAny", "Tells whether it has one of the tags.", bind.Fn1(several, bind.Bool, (*tags.Set).HasAny))
	set.Method("HasAll", "Tells whether it has each of the tags.", bind.Fn1(several, bind.Bool, (*tags.Set).HasAll))
	set.Method("Count", "Returns how many times it holds a tag and those below it.", bind.Fn1(tag, bind.Int, (*tags.Set).Count))
	set.Method("List", "Returns its tags in alphabetical order.", bind.Fn0(bind.List(bind.String), (*tags.Set).List))
}

func routerOf(c bind.Call) (*gameplay.Router, error) {
	w, err := c.World()
	if err != nil {
		return nil, err
	}
	g, err := gameOf(w)
	if err != nil {
		return nil, err
	}
	return g.Messages(), nil
}

func declareMessages(t *bind.Topic) {
	messages := t.Namespace("Messages", "Carries messages between objects of one machine that do not know each other.")
	messages.Function("Listen", "Calls `f(owner, tag, ...)` for each message with the tag or one below it, until the owner ends.",
		bind.TryFn3(bind.AnyObject.Named("owner"), tagType.Named("tag"), bind.Callback.Named("f"), handleKind.Type,
			func(c bind.Call, owner *engine.Object, tag string, f engine.Method) (*engine.Handle, error) {
				router, err := routerOf(c)
				if err != nil {
					return nil, err
				}
				return router.Listen(owner, tag, f)
			})).Example(`Messages.Listen(self, "Combat", function(_, tag, victim) print(tag, victim.Name) end)`)
	messages.Function("Broadcast", "Calls the listeners of the tag, and then those of each tag above it.",
		bind.Try2(tagType.Named("tag"), bind.Rest(bind.Passed), func(c bind.Call, tag string, payload []any) error {
			router, err := routerOf(c)
			if err != nil {
				return err
			}
			return router.Broadcast(tag, payload...)
		}))
}
