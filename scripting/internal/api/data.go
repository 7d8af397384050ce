package api

import (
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
		declareGetData(t)
		declareTagSets(t)
		declareMessages(t)
	})
}

// storedType hands a script the collection itself, and not a copy.
var storedType = bind.NewType("table", func(c bind.Call, value lua.LValue) (schema.Value, error) { return c.ToSchema(value) },
	func(c bind.Call, v schema.Value) lua.LValue { return c.Stored(v) })

func declareGetData(t *bind.Topic) {
	result := storedType.As("table<string, any>")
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
