package lua51

import (
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// What lua5.1 also has is compared with it in oracle_test.go.

func TestBit(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		print(bit.band(0xff, 0x0f, 6), bit.bor(1, 2, 8), bit.bxor(5, 3), bit.bnot(0), bit.tobit(2^32 + 1), bit.tobit(0xffffffff))
		print(bit.lshift(1, 31), bit.lshift(1, 33), bit.rshift(-1, 28), bit.arshift(-256, 4))
		print(bit.tohex(bit.rol(0x12345678, 8)), bit.tohex(bit.ror(0x12345678, 8)), bit.tohex(bit.bswap(0x12345678)), bit.tohex(-1, -4))`)
	s.expect("6\t11\t6\t-1\t1\t-1", "-2147483648\t2\t15\t-16", "34567812\t78123456\t78563412\tFFFF")
}

func TestUTF8(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local s = "a한🙂"
		print(utf8.len(s), utf8.char(97, 54620, 128578) == s, utf8.codepoint(s, 1, -1))
		print(utf8.offset(s, 3), utf8.offset(s, -1), utf8.offset(s, 4), utf8.offset(s, 5), utf8.offset(s, 0, 3), utf8.offset(s, -4))
		for at, code in utf8.codes(s) do print(at, code) end
		print(s:gsub(utf8.charpattern, "<%0>"))
		print(utf8.len("a\255"))
		print(pcall(utf8.codepoint, "\255"))`)
	s.expect("3\ttrue\t97\t54620\t128578", "5\t5\t9\tnil\t2\tnil", "1\t97", "2\t54620", "5\t128578",
		"<a><한><🙂>\t3", "nil\t2", "false\tinvalid UTF-8 code")
}

func TestEachVMHasItsOwnSeedAndClock(t *testing.T) {
	chunk, err := Compile("a.lua", []byte(`return math.random(1e9), os.time(), os.date("%H %Z"), os.clock()`), Limits{})
	if err != nil {
		t.Fatal(err)
	}
	run := func(seed int64) []lua.LValue {
		now := time.Unix(3600, 0).In(time.FixedZone("KST", 9*3600))
		vm := New(Options{Seed: seed, Now: func() time.Time { return now }, Clock: func() float64 { return 2.5 }})
		results, err := vm.Call(vm.Load(chunk))
		if err != nil {
			t.Fatal(err)
		}
		return results
	}
	first, other, again := run(1), run(2), run(1)
	if !slices.Equal(first, again) || first[0] == other[0] ||
		!slices.Equal(first[1:], []lua.LValue{lua.LNumber(3600), lua.LString("10 KST"), lua.LNumber(2.5)}) {
		t.Error(first, other, again)
	}
}

func TestExtensions(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local items = {}
		for i = 1, 9 do items[i] = setmetatable({rank = i % 2}, {__tostring = function() return "i" .. i end}) end
		table.sort(items, function(a, b) return a.rank < b.rank end)
		print(("%s"):rep(9):format(unpack(items)))
		print(xpcall(function(a, b) return a + b end, print, 1, 2))
		local order = ""
		for key in pairs({z = 1, "first", a = 1, m = 1}) do order = order .. key end
		print(order)`)
	s.expect("i2i4i6i8i1i3i5i7i9", "true\t3", "1zam")
}

type list struct {
	items     []lua.LValue
	reordered bool
}

func (l *list) Len(*lua.LState) int { return len(l.items) }

func (l *list) Get(_ *lua.LState, key lua.LValue) lua.LValue {
	if i := int(lua.LVAsNumber(key)); i >= 1 && i <= len(l.items) {
		return l.items[i-1]
	}
	return lua.LNil
}

func (l *list) Set(_ *lua.LState, key, value lua.LValue) { l.items[int(lua.LVAsNumber(key))-1] = value }

func (l *list) Next(L *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	if next := lua.LVAsNumber(key) + 1; int(next) <= len(l.items) {
		return next, l.Get(L, next)
	}
	return lua.LNil, lua.LNil
}

func (l *list) Insert(_ *lua.LState, index int, value lua.LValue) {
	l.items = slices.Insert(l.items, index-1, value)
}

func (l *list) Remove(_ *lua.LState, index int) lua.LValue {
	removed := l.items[index-1]
	l.items = slices.Delete(l.items, index-1, index)
	return removed
}

func (l *list) Reorder(_ *lua.LState, from []int) {
	before := slices.Clone(l.items)
	for i, source := range from {
		l.items[i] = before[source-1]
	}
	l.reordered = true
}

func TestACollectionActsAsATable(t *testing.T) {
	s, hand := newSandbox(t, Limits{}), &list{}
	s.Globals().RawSetString("Hand", s.NewCollection(hand))
	s.run(`
		for _, card in ipairs{"c", "a", "x"} do table.insert(Hand, card) end
		table.insert(Hand, 1, "d")
		Hand[4] = "b"
		print(type(Hand), #Hand, Hand[1], table.maxn(Hand), unpack(Hand))
		table.sort(Hand)
		print(table.remove(Hand), table.remove(Hand, 1), table.concat(Hand, "+"), next(Hand))
		for i, card in ipairs(Hand) do print(i, card) end
		for i, card in pairs(Hand) do print(i, card) end`)
	s.expect("table\t4\td\t4\td\tc\ta\tb", "d\ta\tb+c\t1\tb", "1\tb", "2\tc", "1\tb", "2\tc")
	if !hand.reordered {
		t.Error("sort did not use Reorder")
	}
}
