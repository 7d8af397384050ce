package level

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const from = "experiences/game.lua"

func snapshot(t testing.TB, base *gamefiles.Files, pathsAndTexts ...string) *gamefiles.Files {
	changes := map[string][]byte{}
	for i := 0; i < len(pathsAndTexts); i += 2 {
		changes[pathsAndTexts[i]] = []byte(pathsAndTexts[i+1])
	}
	files, err := base.With(changes)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAMapIsReadAgainOnlyWhenOneOfItsFilesChanges(t *testing.T) {
	files := snapshot(t, nil,
		"experiences/a.tmx", `<map tilewidth="1" tileheight="1"><tileset firstgid="1" source="a.tsx"/></map>`,
		"experiences/a.tsx", `<tileset/>`)
	first := ReadMaps(files, nil)
	was, err := first.Get(from, "a.tmx")
	if err != nil {
		t.Fatal(err)
	}
	if now, _ := ReadMaps(snapshot(t, files, "scripts/a.lua", "return 1"), first).Get(from, `.\a.tmx`); now != was {
		t.Error("an edit to a script read the map again")
	}
	if now, err := ReadMaps(snapshot(t, files, "experiences/a.tsx", `<tileset name="b"/>`), first).Get(from, "a.tmx"); now == was || err != nil {
		t.Errorf("an edit to the tileset did not read the map again: %v", err)
	}
}

func TestAMapThatCannotBeUsedSaysWhy(t *testing.T) {
	chequer := strings.Repeat("1,0,", 401*401/2) + "1"
	maps := ReadMaps(snapshot(t, nil,
		"experiences/maps/arena.tmx", "", "experiences/server/secret.tmx", "",
		"experiences/big.tmx", `<map tilewidth="1" tileheight="1"><layer name="L" width="401" height="401">`+
			`<properties><property name="Solid"/></properties><data encoding="csv">`+chequer+`</data></layer></map>`), nil)
	for path, want := range map[string]string{
		"arena.tmx":         `did you mean "experiences/maps/arena.tmx"?`,
		"maps/arnea.tmx":    `did you mean "experiences/maps/arena.tmx"?`,
		"../maps/x.tmx":     "belong under experiences/",
		"../../x.tmx":       "outside the game's folder",
		"world.ldtk":        "is not a Tiled map",
		"maps/arena.tmz":    `did you mean "experiences/maps/arena.tmx"?`,
		"/x.tmx":            "not a relative path",
		"server/secret.tmx": "clients build the map too",
		"big.tmx":           `experiences/big.tmx:1: with layer "L" the map has more than 50000 separate walls`,
	} {
		if _, err := maps.Get(from, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", path, err, want)
		}
	}
}

// FuzzPlacements checks that a world takes whatever a map's placements are.
func FuzzPlacements(f *testing.F) {
	vector, ref := &schema.Type{Kind: schema.KindVector}, &schema.Type{Kind: schema.KindRef}
	door := engine.MustClass(engine.ClassSpec{Name: "Door", Parent: engine.ActorClass, Properties: []schema.Property{
		{Name: "Size", Type: vector}, {Name: "Key", Type: ref}, {Name: "Route", Type: &schema.Type{Kind: schema.KindList, Of: vector}},
		{Name: "Lock", Type: &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{{Name: "At", Type: vector}, {Name: "Key", Type: ref}}}},
	}})
	for _, property := range []string{
		`name="Key" type="object" value="2">`, `name="Route" type="object" value="2">`, `name="Route" value="1,2">`, `name="Tags" value="a,b">`,
		`name="Lock" type="class"><properties><property name="At" value="1,2,3"/><property name="Key" type="object" value="1"/></properties>`,
		`name="Z" type="int" value="3">`, `name="Route" type="list"><item type="object" value="1"/>`,
	} {
		f.Add(`<map tilewidth="8" tileheight="8"><objectgroup><properties><property name="Solid" value="true"/></properties>` +
			`<object id="1" type="Door" width="8" height="8"><properties><property ` + property + `</property></properties></object>` +
			`<object id="2"><polygon points="0,0 8,0 8,8"/></object><object width="9" height="4"><capsule/></object></objectgroup></map>`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := snapshot(t, nil, "experiences/a.tmx", text)
		m, err := ReadMaps(files, nil).Get(from, "a.tmx")
		if err != nil {
			return
		}
		placements, err := m.Placements(Catalog{
			BuiltIn: []*engine.Class{door, WallClass}, Files: files, Warn: func(string) {},
			Module: func(name string) (any, error) { return nil, fmt.Errorf("no module %q", name) },
		})
		if err != nil {
			return
		}
		var specs []engine.ActorSpec
		for _, p := range placements {
			specs = append(specs, engine.ActorSpec{Class: p.Class.Value.(*engine.Class), Name: p.Name, Values: p.Values, LevelID: p.LevelID, Links: p.Links})
		}
		if _, err := engine.New(engine.Config{}).NewWorld().Place(specs); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAClassThatWasNearlyFoundIsWarnedOf(t *testing.T) {
	files := snapshot(t, nil, "scripts/farm/cow.lua", "", "experiences/a.tmx", `<map tilewidth="1" tileheight="1"><objectgroup>
		<object type="Cow"/><object type="Cow"/><object type="Enemy.Boss"/>
		<object type="farm.cwo"/></objectgroup></map>`)
	m, err := ReadMaps(files, nil).Get(from, "a.tmx")
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	_, err = m.Placements(Catalog{
		Files: files, Module: func(string) (any, error) { return true, nil },
		Warn: func(message string) { warnings = append(warnings, message) },
	})
	if err != nil || len(warnings) != 2 ||
		!strings.Contains(warnings[0], `a.tmx:2: the class "Cow" gives a plain Actor`) || !strings.Contains(warnings[1], `did you mean "farm.cow"?`) {
		t.Errorf("got %q, %v", warnings, err)
	}
}
