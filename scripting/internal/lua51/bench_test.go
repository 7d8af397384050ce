package lua51

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		New(Options{})
	}
}

func BenchmarkRun(b *testing.B) {
	for name, body := range map[string]string{"empty": ``, "tick": `self.x = self.x + self.speed * dt`} {
		b.Run(name, func(b *testing.B) {
			s := newSandbox(b, Limits{})
			values, err := s.Call(s.load(`return function(self, dt) ` + body + ` end, {x = 0, speed = 5}, 1 / 30`))
			b.ReportAllocs()
			for b.Loop() && err == nil {
				err = s.Run(values[0], values[1], values[2])
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func BenchmarkTask(b *testing.B) {
	s := newSandbox(b, Limits{})
	fn := s.load(`Wait()`)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := finish(s.NewTask(fn)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkStatement runs each statement here and on gopher-lua as it comes, which has no limits.
func BenchmarkStatement(b *testing.B) {
	for name, statement := range map[string]string{
		"arithmetic": `x = x * 0.5 + i`, "field": `t.x = t.x + 1`, "call": `x = f(i)`, "method": `x = t:f()`,
		"modulo": `x = i % 7`, "length": `x = #t`, "concat": `x = "id" .. i`, "pcall": `pcall(f, i)`,
		"table": `x = {}; x.hp = i`, "ipairs": `for _, v in ipairs(t) do x = v end`, "floor": `x = math.floor(i / 3)`,
	} {
		source := `local function f(a) return a end
			local x, t = 0, {1, 2, 3, x = 0, f = f}
			for i = 1, ... do ` + statement + ` end`
		b.Run(name+"/sandbox", func(b *testing.B) {
			s := newSandbox(b, Limits{Instructions: Unlimited, Time: Unlimited})
			if err := s.Run(s.load(source), lua.LNumber(b.N)); err != nil {
				b.Fatal(err)
			}
		})
		b.Run(name+"/stock", func(b *testing.B) {
			L := lua.NewState()
			defer L.Close()
			fn, err := L.LoadString(source)
			if err == nil {
				err = L.CallByParam(lua.P{Fn: fn, Protect: true}, lua.LNumber(b.N))
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
