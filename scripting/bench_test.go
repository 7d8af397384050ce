package scripting

import (
	"fmt"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
)

const bareMover = `local Mover = Class("Mover", Actor, { Properties = { Speed = 1, Heat = 0, Velocity = Vector(1, 0, 0), Moving = false } })
function Mover:Empty() end
function Mover:Fields() self.Speed, self.Heat = self.Speed + 1, self.Heat + 1 end
function Mover:Move(dt) self.Location = self.Location + self.Velocity * dt end
function Mover:Methods() return self:Empty(), self:HasAuthority() end
function Mover:Steer(dt)
  local to = Vector(1000, 500, 0) - self.Location
  self.Moving = to:Length() > 1
  self.Velocity = self.Speed * to:Normalized()
  self.Rotation = Rotator(0, self.Rotation.Yaw + dt, 0)
  self.travelled = (self.travelled or 0) + dt
end
function Mover:BeginPlay() end
return Class("Deep", Class("Middle", Mover))`

func BenchmarkCallback(b *testing.B) {
	for _, name := range []string{"Empty", "Fields", "Move", "Methods", "Steer"} {
		b.Run(name, func(b *testing.B) {
			g := startBare(b, modules{"mover": bareMover})
			g.run(`World:SpawnActor("mover")`)
			a, args := g.engine.World().FirstActor(engine.ActorClass), []any{0.1}
			for method := a.Class().Method(name); b.Loop(); {
				if _, err := method.Call(a, args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkSpawnAndDestroy(b *testing.B) {
	g := startBare(b, modules{"mover": bareMover})
	g.run(`local Mover = require("mover") function spawn() World:SpawnActor(Mover):Destroy() end`)
	vm := g.runtime.machine.VM
	for spawn := vm.Globals().RawGetString("spawn").(*lua.LFunction); b.Loop(); {
		if err := vm.Run(spawn); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReload times the stall of the frame: compiling happens before, on another goroutine.
func BenchmarkReload(b *testing.B) {
	const source = `local DAMAGE, hits, names = %d, 0, { "a", "b" }
local C = Class("C", Actor, { Properties = { Health = Type.Int{ Default = 100, Replicate = "All" }, Speed = 6 }, Events = { "OnDied" } })
local function clamp(n) return math.max(n, 0) end
function C:BeginPlay() self:Every(1, function() hits = hits + DAMAGE end) end
function C:Hurt() self.Health = clamp(self.Health - DAMAGE) end
function C:Describe() return names[1] end
return C`
	for _, size := range []struct{ changed, idle int }{{1, 0}, {200, 0}, {1, 50_000}} {
		b.Run(fmt.Sprintf("%d of 200 files, %d idle actors", size.changed, size.idle), func(b *testing.B) {
			version := func(damage, files int) modules {
				sources := modules{}
				for i := range files {
					sources[fmt.Sprint("m", i)] = fmt.Sprintf(source, damage)
				}
				return sources
			}
			g := startBare(b, version(1, 200))
			g.run(`for i = 0, 199 do World:SpawnActor("m" .. i) end`)
			for range size.idle {
				if _, err := g.engine.World().Spawn(engine.ActorSpec{Class: engine.ActorClass}); err != nil {
					b.Fatal(err)
				}
			}
			first := g.runtime.Program()
			programs := [2]*Program{Compile(g.edited(first.Files(), version(2, size.changed)), bareLimits), first}
			for i := 0; b.Loop(); i++ {
				if report := g.runtime.Reload(programs[i%2], nil); len(report.Rerun) != size.changed {
					b.Fatal(report)
				}
			}
		})
	}
}
