package lua51

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	lua "github.com/yuin/gopher-lua"
)

func TestVersionsOfAModuleShareTheirLocals(t *testing.T) {
	s := newSandbox(t, Limits{})
	load := func(source string, previous Cells) Cells {
		chunk, err := CompileModule("m.lua", []byte(source), Limits{})
		if err != nil {
			t.Fatal(err)
		}
		fn, cells := s.LoadModule(chunk, previous)
		if err := s.Run(fn); err != nil {
			t.Fatal(err)
		}
		return cells
	}
	first := load(`
		local print, hits = print, 0
		local function step() return 1 end
		local hits = hits + 10
		function Old() hits = hits + step(); print(hits) end`, nil)
	s.run(`Old()`)
	live := first["hits#2"].Value()
	second := load(`
		local added
		local print, hits = print, 0
		local hits = hits + 10
		local function step() return 100 end
		function New() print(hits, added) end`, first)
	second["hits#2"].SetValue(live)
	s.run(`Old(); New()`)
	s.expect("11", "111", "111\tnil")
	if len(first) != 4 || len(second) != 5 || second["hits"].Value() != lua.LNumber(0) {
		t.Errorf("cells %v, then %v", first, second)
	}
}

func TestFunctionsAreKeyedByNameAndPosition(t *testing.T) {
	chunk, err := CompileModule("m.lua", []byte(`
		local Hero = { Validate = function() end }
		function Hero:BeginPlay()
			self:After(1, function() local function inner() end end)
			self:After(2, function(a) return a end)
		end
		local helper = function() end
		Hero.Util.Clamp = function() end
		local function helper() end`), Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range chunk.Functions() {
		got = append(got, fmt.Sprintf("%s %d %d", f.Key, f.Siblings, f.Proto.LineDefined))
	}
	want := []string{"Validate 1 2", "Hero:BeginPlay 1 3", "Hero:BeginPlay/#1 2 4", "Hero:BeginPlay/#1/inner 1 4",
		"Hero:BeginPlay/#2 2 5", "helper 2 7", "Hero.Util.Clamp 1 8", "helper#2 2 9"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if f := chunk.Functions()[4]; !f.Anonymous || f.Source != "(a) return a end" {
		t.Errorf("got %+v", f)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const source = "#!/usr/bin/env lua\r\n-- 주석 “인용”\r\nprint('안녕 🙂', #[[a\r\nb]])\r\nerror('끝')"
	notepad := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(source)) {
		notepad = append(notepad, byte(unit), byte(unit>>8))
	}
	for _, raw := range [][]byte{[]byte(source), []byte("\uFEFF" + source), notepad} {
		chunk, err := Compile("scripts/내 게임/영웅.lua", raw, Limits{})
		if err != nil {
			t.Fatal(err)
		}
		s := newSandbox(t, Limits{})
		if failure := wantError(t, s.Run(s.Load(chunk)), "scripts/내 게임/영웅.lua:5: 끝"); failure.Message != "끝" {
			t.Errorf("got %#v", failure)
		}
		s.expect("안녕 🙂\t3")
	}
}

func TestUTF16WithoutAByteOrderMarkIsRefused(t *testing.T) {
	for _, source := range []string{"return 1", "local x", "-- a comment\nreturn 1", "\nreturn 1", "#!lua\nreturn 1"} {
		zerosBetween := strings.Join(strings.Split(source, ""), "\x00")
		for _, raw := range []string{zerosBetween + "\x00", "\x00" + zerosBetween} {
			if _, err := Compile("a.lua", []byte(raw), Limits{}); err == nil || !strings.HasPrefix(err.Error(), "a.lua:") {
				t.Errorf("%q: got %v", raw, err)
			}
		}
	}
	if _, err := Compile("a.lua", []byte("x\x00=\x001\x00"), Limits{}); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestSyntaxErrorsNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		`print(“hi”)`:             "curly quote (“)",
		`print("hi”)`:             "unfinished string: found a curly quote (”)",
		"local\u00a0x = 1":        "no-break space",
		`x = 7 // 2`:              "math.floor(a / b)",
		`x = a & b`:               "bit.band",
		`x = a | b`:               "bit.bor",
		`x = ~a`:                  "bit.bnot",
		`x = 1 << 2`:              "bit.lshift",
		`x = 8 >> 2`:              "bit.rshift",
		`if a != b then end`:      "write ~=",
		`hp -= 1`:                 "write a = a - b",
		`goto done`:               "goto and labels came with Lua 5.2",
		`::done::`:                "goto and labels came with Lua 5.2",
		`while x do continue end`: "no 'continue'",
		`local x <const> = 1`:     "Lua 5.4",
		`local 체력 = 1`:            "names may only use",
		"x = \xb0\xa1":            "save the file as UTF-8",
		`break`:                   "no loop to break",
	} {
		_, err := Compile("a.lua", []byte("\n"+source), Limits{})
		if failure := wantError(t, err, want); failure.Line != 2 || failure.Incomplete {
			t.Errorf("%q: got %#v", source, failure)
		}
	}
}

func FuzzCompileAndRun(f *testing.F) {
	f.Add(`local a, b = 1, {...}; for k, v in pairs(b) do a = a .. #v % 2 end return a, b:c "d"`)
	f.Add(`print(("x"):rep(3):gsub("(%w)%f[%z]", "%1"), pcall(coroutine.wrap(function() error{} end)))`)
	f.Fuzz(func(t *testing.T, source string) {
		chunk, err := CompileModule("fuzz.lua", []byte(source), Limits{})
		if err != nil {
			return
		}
		s := newSandbox(t, tight)
		if err := s.Run(s.Load(chunk)); err != nil && strings.Contains(wantError(t, err, "").Traceback, "\nGo ") {
			t.Fatal(err)
		}
	})
}
