package luagen

import (
	"strings"
)

const maxDepth = 3

func (g *generator) statements(n int) string {
	return g.repeat(n, "", func() string { return g.statement() + ";\n" })
}

// block returns statements in a scope of their own, which enter may set up.
func (g *generator) block(enter func()) string {
	return g.blockEnding(enter, func() string {
		if g.inLoop && g.oneIn(3) {
			return g.expand("if $c then break end\n")
		}
		return ""
	})
}

func (g *generator) blockEnding(enter func(), ending func() string) string {
	outer, nesting := g.context, g.nesting
	defer func() { g.context, g.nesting = outer, nesting }()
	if g.depth, g.nesting = g.depth+1, 1; enter != nil {
		enter()
	}
	return "\n" + g.statements(1+g.random.IntN(3)) + ending()
}

func (g *generator) enterFunction(vararg bool) { g.inLoop, g.mayYield, g.vararg = false, false, vararg }

func (g *generator) functionBody() string {
	first, second, vararg := g.newName(), g.newName(), g.oneIn(3)
	params := "(" + first + ", " + second
	if vararg {
		params += ", ..."
	}
	return params + ")" + g.blockEnding(func() {
		g.enterFunction(vararg)
		g.declare(variable{first, number, false}, variable{second, number, false})
	}, func() string { return g.expand("return $n", "return $n, $l", "return $f($n, $n)") }) + " end"
}

func (g *generator) statement() string {
	simple := []func() string{g.local, g.local, g.assignment, g.assignment, g.libraryCall, g.mistake}
	if g.depth < maxDepth && g.oneIn(2) {
		compound := []func() string{g.control, g.control, g.forLoop, g.localFunction, g.localFunction, g.closures, g.protected, g.coroutine}
		return compound[g.random.IntN(len(compound))]()
	}
	if g.mayYield && g.oneIn(3) {
		return g.expand("show(coroutine.yield($l))", "$A = coroutine.yield()", "show((function() return coroutine.yield($N) end)())")
	}
	return simple[g.random.IntN(len(simple))]()
}

func (g *generator) local() string {
	var names, values []string
	var declared []variable
	for range 1 + g.random.IntN(3) {
		v := variable{g.newName(), g.anyKind(), false}
		names, values, declared = append(names, v.name), append(values, g.expression(v.kind)), append(declared, v)
	}
	if g.oneIn(3) {
		for range g.random.IntN(3) {
			declared = append(declared, variable{g.newName(), anything, false})
			names = append(names, declared[len(declared)-1].name)
		}
		if g.oneIn(2) {
			values = append(values, g.list())
		}
	}
	g.declare(declared...)
	return "local " + strings.Join(names, ", ") + " = " + strings.Join(values, ", ")
}

func (g *generator) assignment() string {
	var targets, values []string
	for range 1 + g.random.IntN(2)*g.random.IntN(4) {
		of := g.anyKind()
		targets, values = append(targets, g.target(of)), append(values, g.expression(of))
	}
	if g.oneIn(6) {
		targets = append(targets, g.target(anything))
	}
	if g.oneIn(6) {
		values = append(values, g.list())
	}
	return strings.Join(targets, ", ") + " = " + strings.Join(values, ", ")
}

func (g *generator) control() string {
	return g.expand("if $c then $b end", "if $c then $b else $b end", "if $c then $b elseif $c then $b else $b end", "do $b end",
		"do local left = $k; while left > 0 and $c do left = left - 1; $L end end",
		"do local left = 3; while true do left = left - 1; if left < 0 then break end $L end end",
		"do local left = 3; repeat left = left - 1; local done = left < 1; do $L end until (function() return done end)() or $c end")
}

func (g *generator) forLoop() string {
	name, other := g.newName(), g.newName()
	header, second := g.expand(" = 1, 3", " = $k, 1, -2", " = 0, 1, 0.5", " = '1', '2'", " = $N % 2, 2", " = 2, 1"), false
	if g.oneIn(2) {
		header, second = ", "+other+g.expand(" in ipairs({$n, $n})", " in next, {$n}", " in pairs({$n, $N})",
			" in function(_, i) if not i then return $k, $k end end"), true
	}
	return "for " + name + header + " do" + g.block(func() {
		g.inLoop = true
		if g.declare(variable{name, number, false}); second {
			g.declare(variable{other, number, false})
		}
	}) + "end"
}

func (g *generator) localFunction() string {
	name := g.newName()
	defer g.declare(variable{name, function, true})
	if g.oneIn(2) {
		return "local " + name + " = function" + g.functionBody()
	}
	g.declare(variable{name, 0, true}) // hidden from its own body, or it would recurse
	return "local function " + name + g.functionBody()
}

// closures makes functions in a loop and calls them after it has ended.
func (g *generator) closures() string {
	name := g.newName()
	head, tail, _ := strings.Cut(g.pick("for _ = 1, 3 do@end", "for _ in ipairs({1, 2}) do@end",
		"while #made < 2 do@end", "repeat@until #made > 1"), "@")
	value := g.expression(number)
	body := g.blockEnding(func() { g.inLoop = false; g.declare(variable{name, number, false}) }, func() string {
		return "made[#made + 1] = function" + g.functionBody() + g.expand(";\n", "; if $c then break end\n")
	})
	return "do local made = {}; " + head + " local " + name + " = " + value + ";" + body + tail +
		g.expand("; local p, q, r = $l; for _, made in ipairs(made) do show(made(1, 2)); show(made(3, 4)) end end")
}

func (g *generator) protected() string {
	body := g.blockEnding(func() { g.enterFunction(false) }, func() string {
		return g.expand("return $l", "error($s)", "error($o)", "error($s, 0)", "error($s, 2)", "error()", "assert($c, $s)", "error($n)")
	})
	if g.oneIn(3) {
		return "show(xpcall(function()" + body + " end, function(e) N = N + 1; return {e}, 2 end))"
	}
	return "show(pcall(function()" + body + " end))"
}

func (g *generator) coroutine() string {
	body := "function(...)" + g.blockEnding(func() { g.enterFunction(true); g.mayYield = true }, func() string {
		return g.expand("return $l", "return coroutine.yield($l)", "error($s)", "coroutine.yield(...)", "")
	}) + " end"
	if g.oneIn(2) {
		return "do local co = coroutine.wrap(" + body + g.expand("); for _ = 1, $k do show(pcall(co, $l)) end end")
	}
	return "do local co = coroutine.create(" + body + g.expand("); for _ = 1, $k do show(coroutine.resume(co, $l)); show(coroutine.status(co)) end end")
}

func (g *generator) libraryCall() string {
	if g.oneIn(25) {
		return "show(" + g.bigConstructor() + ")"
	}
	return g.expand("show($l)", "show(string.format($F))", "show(string.format($F))",
		"show(pcall(string.find, $w, $p))", "show(pcall(string.find, $w, $p, $i))", "show(pcall(string.match, $w, $p, $i))",
		"show(pcall(string.gsub, $w, $p, '<%0%1>'))", "show(pcall(string.gsub, $w, $p, '%2%%', $k))",
		"show(pcall(string.gsub, $w, $p, show))", "show(pcall(string.gsub, $w, $p, {a = 1, b = false, [2] = 'two'}))",
		"show(pcall(function() for x, y in string.gmatch($w, $p) do show(x, y) end end))",
		"do local list = {$n, $n, $k, $N}; table.insert(list, $k, $k); show(table.remove(list, $i)); show(list, #list) end",
		"do local list = {$k, $k, $k, $k, $k}; table.sort(list, function(x, y) return x > y end); show(unpack(list, $i, $k)) end",
		"show(tonumber($s), tonumber((($w):gsub('%z', ''))), tonumber('$k$k', 1$k))")
}

// mistake makes an error whose message names a variable.
func (g *generator) mistake() string {
	return "show(pcall(function() local none, yes = nil, true; return " + g.expand(
		"none.x", "Missing.x", "Missing()", "$A.x.y.z", "$N()", "$O.x.y", "$O:Fire()", "$S:Fire()", "none:Fire()", "$N + none",
		"$A * $A + 0", "$S .. yes", "$A .. $S .. $A", "#none", "#$N", "-yes", "$S + 1", "$A % $N", "$N % $A", "$S ^ $k", "$k ^ $A", "$S ^ $O", "$N < $S", "none >= none",
		"{[none] = 1}", "$O.x()", "$O[1]()", "$S:rep()", "math.floor($A)", "('x'):sub({})", "ipairs(none)",
	) + " end))"
}
