package save

import (
	"errors"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

func versioned(version int, migrate func(coins, from int) (any, error)) engine.ClassSpec {
	spec := purseSpec()
	if spec.Values["Version"] = version; migrate != nil {
		spec.Methods["Migrate"] = engine.Func(func(_ *Game, args []any) (any, error) {
			return migrate(field(args[0], "Coins"), args[1].(int))
		})
	}
	return spec
}

func appendDigit(coins, from int) (any, error) { return map[string]any{"Coins": coins*10 + from}, nil }

func TestMigrateRunsOnceForEachVersion(t *testing.T) {
	withFleet(t, func(f *fleet) {
		f.put(2, `{"Coins":9}`)
		g := f.load(f.newRoom(), engine.MustClass(versioned(5, appendDigit)))
		f.run(10)
		f.expectStored(`{"Coins":9}`)
		f.save(g, coins(g)+1)
		f.run(1)
		f.expectStored(`{"Coins":9235}`)
		if got := coins(f.load(f.newRoom(), g.Class())); got != 9235 {
			f.Fatalf("it was migrated again, to %d", got)
		}
	})
}

func TestAFailedLoadNeverOverwrites(t *testing.T) {
	for _, c := range []struct {
		version    int
		data, want string
		class      engine.ClassSpec
	}{
		{3, `{"Coins":9}`, "from a newer game", versioned(2, appendDigit)},
		{1, `{"Coins":9}`, "write Purse:Migrate", versioned(2, nil)},
		{1, `{"Coins":9}`, "Migrate failed for version 1", versioned(2, func(int, int) (any, error) { return nil, errors.New("oops") })},
		{1, `{"Coins":9}`, "return data", versioned(2, func(int, int) (any, error) { return nil, nil })},
		{1, `{"Coins":"nine"}`, "Purse.Coins does not take", purseSpec()},
		{1, `{"Coins":9`, "damaged", purseSpec()},
		{1, `null`, "damaged", purseSpec()},
		{1, ``, "damaged", purseSpec()},
		{0, `{}`, "damaged", purseSpec()},
		{1, `{"Place":{"$quaternion":[0,0,0,1]}}`, "damaged", purseSpec()},
	} {
		withFleet(t, func(f *fleet) {
			f.put(c.version, c.data)
			room := f.newRoom()
			_, err := f.tryLoad(room, engine.MustClass(c.class))
			f.expectError(err, c.want)
			f.run(10)
			room.Engine().Shutdown()
			if f.expectStored(c.data); f.store.swaps != 0 {
				f.Errorf("%d writes", f.store.swaps)
			}
		})
	}
}

func TestValuesThatTheClassLacksAreKeptAndRenamedOnesMove(t *testing.T) {
	withFleet(t, func(f *fleet) {
		f.put(1, `{"Gold":4,"Pets":["cat"]}`)
		spec := purseSpec()
		spec.Properties[0].RenamedFrom = "Gold"
		g := f.load(f.newRoom(), engine.MustClass(spec))
		f.save(g, coins(g)+1)
		f.run(1)
		f.expectStored(`{"Coins":5,"Pets":["cat"]}`)
	})
}

func TestARecordThatANewerServerWritesMeanwhileIsLeftAlone(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), mergingPurse)
		f.put(2, `{"Coins":900}`)
		answer := f.save(g, 1)
		f.run(10)
		f.expectError(*answer, "from a newer game")
		f.expectError(g.Save(nil), "takes no more changes")
		f.expectError(g.Delete(nil), "takes no more changes")
		g.Engine().Shutdown()
		f.expectStored(`{"Coins":900}`)
	})
}

func TestAReloadMigratesAnOpenSaveOrStopsWritingIt(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), engine.MustClass(purseSpec()))
		reload := func(spec engine.ClassSpec) {
			_, err := g.Class().Redefine(spec)
			f.must(err)
			g.Engine().Migrate()
			f.run(10)
		}
		f.must(g.Set("Coins", 9))
		retyped := purseSpec()
		retyped.Properties[0].Type = &schema.Type{Kind: schema.KindString}
		for _, halfDone := range []engine.ClassSpec{retyped, versioned(2, nil)} {
			reload(halfDone)
			f.expectStored(`{"Coins":9}`)
			f.expectError(g.Save(nil), "takes no more changes")
		}
		reload(versioned(2, appendDigit))
		f.expectStored(`{"Coins":91}`)
		reload(versioned(2, appendDigit))
		f.expectStored(`{"Coins":91}`)
	})
}
