// Package luagen writes random Lua programs, for comparing one Lua with another.
//
// The programs end, and show nothing that Lua 5.1 leaves open, such as the order of pairs or the length
// of a table with holes. Variables keep one type, so a program runs on instead of failing at once.
package luagen

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Prelude is a chunk that returns the function with which to run a compiled program.
//
//go:embed prelude.lua
var Prelude string

// Program returns the program of a seed.
func Program(seed uint64) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), context: context{vararg: true}}
	g.scope = []variable{{"N", number, false}, {"S", text, false}, {"O", object, false}, {"A", anything, false}}
	return `N, S, O = 3, "hp 10", T{ x = 2 }` + "\n" + g.statements(6+g.random.IntN(10)) + g.showAll()
}

// kind is a type. It is also the letter that asks for an expression of that type in a template.
type kind byte

const (
	number   kind = 'n'
	text     kind = 's'
	object   kind = 'o' // made by T, with numbers in it
	function kind = 'f' // takes two numbers and returns a number first
	anything kind = 'a'
)

type variable struct {
	name     string
	kind     kind
	readOnly bool
}

// context is what changes on entering a block and is restored on leaving it.
type context struct {
	scope    []variable
	depth    int
	inLoop   bool
	vararg   bool
	mayYield bool
}

type generator struct {
	random *rand.Rand
	context
	nesting int // of expressions
}

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func (g *generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

// expand fills in one of the templates. "$" and a letter stands for a random part: see part.
func (g *generator) expand(templates ...string) string {
	var out strings.Builder
	for rest := g.pick(templates...); ; {
		literal, after, found := strings.Cut(rest, "$")
		if out.WriteString(literal); !found {
			return out.String()
		}
		out.WriteString(g.part(after[0]))
		rest = after[1:]
	}
}

func (g *generator) part(letter byte) string {
	switch letter {
	case 'N', 'S', 'O', 'A':
		return g.variable(kind(letter|0x20), false)
	case 'v':
		return g.target(number)
	case 'k':
		return strconv.Itoa(1 + g.random.IntN(5))
	case 'i':
		return strconv.Itoa(g.random.IntN(15) - 6)
	case 'c':
		return g.condition()
	case 'l':
		return g.list()
	case 'b':
		return g.block(nil)
	case 'L':
		return g.block(func() { g.inLoop = true })
	case 'p':
		return g.pattern()
	case 'w':
		return g.subject()
	case 'F':
		return g.format()
	}
	return g.expression(kind(letter))
}

// variable returns the name of a visible variable, or "" if there is none. Globals cover all kinds but functions.
func (g *generator) variable(of kind, toAssign bool) string {
	var names, seen []string
	for _, v := range slices.Backward(g.scope) {
		if v.kind == of && !slices.Contains(seen, v.name) && (!toAssign || !v.readOnly) {
			names = append(names, v.name)
		}
		seen = append(seen, v.name)
	}
	if len(names) == 0 {
		return ""
	}
	return g.pick(names...)
}

func (g *generator) target(of kind) string {
	if of == number && g.oneIn(3) {
		return g.expand("$O.x", "$O.y", "$O[$k]", "$O[$N]")
	}
	return g.variable(of, true)
}

// Few names, so that they often shadow each other.
func (g *generator) newName() string { return g.pick("a", "b", "c", "d", "e", "f", "g", "h") }

func (g *generator) anyKind() kind {
	return []kind{number, number, number, text, object, anything}[g.random.IntN(6)]
}

func (g *generator) declare(variables ...variable) {
	g.scope = append(slices.Clip(g.scope), variables...)
}

func (g *generator) repeat(n int, separator string, item func() string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, separator)
}

func (g *generator) showAll() string {
	var names []string
	for _, v := range g.scope {
		if !slices.Contains(names, v.name) {
			names = append(names, v.name)
		}
	}
	return "show(" + strings.Join(names, ", ") + ");\n"
}
