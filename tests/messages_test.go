package tests

import (
	"fmt"
	"testing"

	"github.com/gamehost/gamehost/internal/testpostgres"
)

func TestRoomsOfTwoHostsHearEachOtherBehindPgBouncer(t *testing.T) {
	t.Parallel()
	folder, database := t.TempDir(), testpostgres.NewDatabase(t)
	save(t, folder, map[string]string{
		"gamehost.toml": fmt.Sprintf("[saves]\nstore = %q\nlisten_url = %q\n", testpostgres.BehindPgBouncer(t, database), database),
		"experiences/main.lua": `
			local Mode = Class("Mode", GameMode)
			function Mode:BeginPlay()
				Rooms.Subscribe(self, "hello", function(_, value) print("heard " .. value.From) end)
				self:Every(0.1, function() Rooms.Publish("hello", { From = World.Options.Name }) end)
			end
			return Experience{ GameMode = Mode }`,
	})
	east, _ := serve(t, folder, "--production", "--option", "Name=east")
	west, _ := serve(t, folder, "--production", "--option", "Name=west")
	east.await("heard west")
	west.await("heard east")
}
