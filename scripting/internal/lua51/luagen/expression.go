package luagen

import (
	"strconv"
	"strings"
)

const maxNesting = 3

// Arithmetic never has two constants, which PUC Lua folds with a bug of its own: it takes 0 and -0 for
// the same constant. Nor can it give -0 or NaN, whose signs the sandbox does not keep.
// Powers are whole, since C's pow sometimes rounds the others the wrong way.
var templates = map[kind][]string{
	number: {
		"($N + $n)", "($n - $N)", "($N * $i + 0)", "($N / $k)", "($N % $k)", "($N % -$k)", "(- $N + 0)", "($N % 7) ^ 2", "math.floor($N % 9) ^ math.floor($N % 3)",
		"$O.x", "$O[$n]", "$o.y", "#$S", "#{$k, $n, $s}", "($c and $n or $n)", "(($n or $n) and $N)",
		"$f($n, $n)", "($f($n, $N))", "($N + $f($N, $k))", "select('#', $l)", "($o + $n)", "($n % $O)", "(- $O)",
		"($O($l))", "('1$k' + $N)", "($N - ' 0$k0 ')", "math.floor($n)", "math.max($n, $n)", "(show($n))",
	},
	text: {
		"($s .. $s):sub(1, 20)", "($n .. $s .. $n):sub(-20)", "($s):sub($i, $i)", "($s):upper()", "tostring($n)",
		"($c and $s or $s)", "type(($a))", "($s .. $O):sub(1, 20)", "($O .. $n .. $k)", "($s):rep($i):sub(1, 9)",
		"table.concat({$s, $n}, $s):sub(1, 20)", "($S:reverse())", "(string.gsub($S, ' ', '_'))",
	},
	object: {
		"T{x = $n, y = $n}", "T{$n, $n; x = $N}", "T{$n, [$k + 5] = $n, y = $f($n, $n)}", "($c and $o or $o)", "T{}",
	},
	anything: {
		"$n", "$s", "$c", "nil", "($a and $a)", "($a or $a)", "(not $a)", "(($a or $a) and $A)", "{$l}",
		"{$a, k = $a, $l}", "(select($k, nil, false, 1, 2, 3, $l))", "{[ $s ] = $a}",
	},
}

func (g *generator) expression(of kind) string {
	if of == function {
		return g.callee()
	}
	if g.nesting >= maxNesting || g.oneIn(3) {
		return g.leaf(of)
	}
	g.nesting++
	defer func() { g.nesting-- }()
	return g.expand(templates[of]...)
}

func (g *generator) leaf(of kind) string {
	switch {
	case !g.oneIn(4) || of == object:
		return g.variable(of, false)
	case of == number:
		return g.expand("$k", "($i)", "$k.25", "0x1$k", "$ke2", "0.$k")
	case of == text:
		return g.expand(`""`, `"a b"`, `'x\t\06$k'`, "[[q$k]]", `"$k"`)
	case g.vararg && g.oneIn(2):
		return "(...)"
	}
	return g.pick("nil", "true", "false")
}

func (g *generator) callee() string {
	if name := g.variable(function, false); name != "" && !g.oneIn(8) {
		return name
	}
	if g.depth < maxDepth-1 && g.oneIn(3) {
		return "(function" + g.functionBody() + ")"
	}
	return "math.min"
}

func (g *generator) condition() string {
	if g.nesting >= maxNesting {
		return g.expand("$A", "true", "false", "nil", "($N < $N)")
	}
	g.nesting++
	defer func() { g.nesting-- }()
	return g.expand("($n < $n)", "($n <= $n)", "($n > $n)", "($n >= $n)", "($a == $a)", "($n ~= $n)", "($s < $s)",
		"($o == $o)", "($o <= $o)", "($o > $o)", "(not $c)", "($c and $c)", "($c or $c)", "($c and $c or $c)", "$a", "true", "false")
}

// list returns one or more expressions, the last of which may have any number of values.
func (g *generator) list() string {
	if g.nesting >= maxNesting {
		return g.leaf(anything)
	}
	g.nesting++
	defer func() { g.nesting-- }()
	last := g.expand("$a", "$f($n, $n)", "unpack({$a, $a}, 1, $k - 1)", "$O($a)", "$S:byte($i, $k)")
	if g.vararg && g.oneIn(3) {
		last = "..."
	}
	return g.repeat(g.random.IntN(3), "", func() string { return g.expand("$a, ") }) + last
}

// bigConstructor crosses the sizes at which items are stored in batches and constants outgrow an operand.
func (g *generator) bigConstructor() string {
	size := []int{49, 50, 51, 100, 101, 270}[g.random.IntN(6)]
	return "{" + g.repeat(size, ", ", func() string {
		switch {
		case g.oneIn(40):
			return g.expand("$a", "k$k = $a, $N")
		default:
			return strconv.Itoa(g.random.IntN(100_000))
		}
	}) + g.expand("}", ", $l}", ", key = $f($n, $n)}", ", key = $a, more = 1}")
}

func (g *generator) subject() string {
	return `"` + g.repeat(g.random.IntN(10), "", func() string {
		return g.pick("a", "a", "b", "ab", "C", "1", "23", " ", "(", ")", ".", "-", "]", "%", "^", `\n`, `\0`, `\200`)
	}) + `"`
}

func (g *generator) pattern() string {
	item := func() string {
		if g.oneIn(8) {
			return g.pick("()", "%b()", "%baa", "%f[%w]", "%f[^a]", "%1", "%2", "(", ")", "[", "%", "^", "$", "-", "%f", "[a-", "]")
		}
		return g.pick("a", "b", ".", ".", "%a", "%d", "%s", "%w", "%p", "%l", "%u", "%c", "%x", "%z", "%A", "%S", "%W", "%.", "%%",
			"[ab]", "[^a]", "[a-c1]", "[%d%s]", "[]]", "[^]]", "[a-]", "[%]-]", "[^%a(]") + g.pick("", "", "*", "+", "-", "?")
	}
	body := g.repeat(g.random.IntN(4), "", func() string {
		if g.oneIn(4) {
			return "(" + g.repeat(1+g.random.IntN(2), "", item) + ")"
		}
		return item()
	})
	return `"` + g.pick("", "", "", "^") + body + g.pick("", "", "", "$") + `"`
}

// format returns the arguments of a call of string.format.
func (g *generator) format() string {
	verb := g.pick("d", "i", "u", "o", "x", "X", "e", "E", "f", "g", "G", "g", "s", "q", "c")
	spec := g.repeat(g.random.IntN(3), "", func() string { return g.pick("-", "+", " ", "#", "0") }) +
		g.pick("", "", "3", "12") + g.pick("", "", ".", ".0", ".2", ".14", ".20")
	value := g.expand("$n", "$N * 1e$k", "$N / 7e$k", "1e1$k", "$k.5", "-$k", "123456.789", "0.000$k", "999999.5", "2^53")
	switch {
	case verb == "c":
		value = g.expand("6$k")
	case verb == "q":
		value = g.subject()
	case verb == "s":
		value = g.expand("$s", "$n")
	case strings.Contains(spec, "#") && strings.EqualFold(verb, "g"):
		value = g.expand("$k.5", "1e1$k", "0.000$k") // glibc drops digits when %#g rounds up to a power of ten
	}
	return `"<%` + spec + verb + `>%%", ` + value
}
