package scripting

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// soakSources writes three modules that depend on each other, with numbers, members and their order left to chance.
var soakSources = map[string]func(r *rand.Rand) string{
	"data": func(r *rand.Rand) string {
		return fmt.Sprintf("local nested = { deep = { %d } }\nreturn { %s, nested = nested, scale = function(n) return n * %d end }",
			r.IntN(3), someOf(r, ", ", "a = 1", "b = %d", "c = { %d }", `d = "%d"`), r.IntN(3))
	},
	"base": func(r *rand.Rand) string {
		return fmt.Sprintf(`local Data, calls = require("data"), 0
local FACTOR, deep = Data.scale(%d), Data.nested.deep
local Base = Class("Base", Actor, { Properties = { %s } })
local function helper() return FACTOR + deep[1] + %d end
function Base:BeginPlay() self.kept = function() return helper() * %d end end
function Base:Count() calls = calls + 1 return calls end
%s
return Base`, r.IntN(3), someOf(r, ", ", "Saved = 0", "P = %d", `Q = "%d"`, "R = Vector(%d)"), r.IntN(3), r.IntN(3),
			someOf(r, "\n", "function Base:A() return 1 end", "function Base:B() return %d end", "Base.C = %d"))
	},
	"child": func(r *rand.Rand) string {
		return fmt.Sprintf("local Child = Class('Child', 'base', { Properties = { %s } })\n%s\nreturn Child",
			someOf(r, ", ", "S = 1", "T = %d", "P = %d"), someOf(r, "\n", "", "function Child:A() return Child.Super.A(self) + %d end"))
	},
}

// someOf joins the first item and a random choice of the others, in a random order.
func someOf(r *rand.Rand, separator string, items ...string) string {
	var chosen []string
	for i, item := range items {
		if i == 0 || r.IntN(2) == 0 {
			chosen = append(chosen, strings.Replace(item, "%d", fmt.Sprint(r.IntN(3)), 1))
		}
	}
	r.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	return strings.Join(chosen, separator)
}

const soakProbe = `for key, value in pairs(require("data")) do print(key, type(value) == "table" and value[1] or type(value) == "function" and value(1) or type(value) ~= "table" and value) end
for _, name in ipairs{ "A", "B", "C", "P", "Q", "R", "S", "T", "kept" } do
  local value = actor:Has(name) and actor[name]
  print(name, type(value) == "function" and value(actor) or value)
end`

func TestAfterRandomEditsTheCodeIsWhatAFreshStartLoads(t *testing.T) {
	const seed = 1
	r, names, sources := rand.New(rand.NewPCG(seed, 0)), slices.Sorted(maps.Keys(soakSources)), modules{}
	for _, name := range names {
		sources[name] = soakSources[name](r)
	}
	g := startBare(t, sources)
	g.run(`actor = World:SpawnActor("child") actor.Saved = 7`)
	for round := 1; round <= 300 && !t.Failed(); round++ {
		edit, broken := modules{}, r.IntN(5) == 0
		for range 1 + r.IntN(3) {
			name := names[r.IntN(len(names))]
			edit[name] = soakSources[name](r)
		}
		if broken {
			edit["child"] = strings.Replace(soakSources["child"](r), "\nreturn Child", "\nerror('broken')", 1)
		} else {
			maps.Copy(sources, edit)
		}
		if report := g.tryEdit(edit, nil); (report.Err != nil) != broken || len(report.StillOld) > 0 {
			t.Fatalf("seed %d, round %d: %s", seed, round, report)
		}
		fresh := startBare(t, sources)
		if err := fresh.try(`actor = World:SpawnActor("child") ` + soakProbe); err != nil {
			t.Fatal(err)
		}
		want := strings.Split(strings.ReplaceAll(strings.Join(fresh.printed, "\n"), "\t", " "), "\n")
		if g.run(`print(actor:Count(), actor.Saved) `+soakProbe, append([]string{fmt.Sprint(round, " 7")}, want...)...); t.Failed() {
			t.Logf("seed %d, round %d, with %q", seed, round, sources)
		}
	}
}
