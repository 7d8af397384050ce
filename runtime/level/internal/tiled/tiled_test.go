package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"
)

type files map[string]string

func (f files) open(path string) ([]byte, error) {
	if text, found := f[path]; found {
		return []byte(text), nil
	}
	return nil, fmt.Errorf("there is no file %q", path)
}

func (f files) mustRead(t *testing.T, path string) *Map {
	t.Helper()
	m, err := Read(path, f.open)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func archive(t testing.TB) files {
	a, err := txtar.ParseFile("testdata/maps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	f := files{}
	for _, file := range a.Files {
		f[file.Name] = string(file.Data)
	}
	return f
}

func xmlMap(body string) string {
	return "<map orientation=\"orthogonal\" width=\"3\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n" + body + "\n</map>"
}

func xmlLayer(attributes, data string) string {
	return xmlMap(`<layer name="L" width="3" height="2"><data ` + attributes + `>` + data + `</data></layer>`)
}

func jsonLayer(members string) string {
	return `{"width":3,"height":2,"tilewidth":16,"tileheight":16,"layers":[` + "\n" + `{"type":"tilelayer","name":"L","width":3,"height":2,` + members + `}]}`
}

func pack(compression string, raw []byte) string {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "":
		return base64.StdEncoding.EncodeToString(raw)
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed, zstd.WithWindowSize(1<<20))
	}
	_, _ = w.Write(raw)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// encodings holds one layer in every form. Its fourth cell is flipped but empty.
func encodings() []string {
	raw, _ := binary.Append(nil, binary.LittleEndian, []uint32{1, 0x80000002, 0, 0x80000000, 0, 7})
	all := []string{
		xmlLayer(`encoding="csv"`, "\n1,2147483650,0,\r\n2147483648,0,7\n"),
		xmlLayer("", `<tile gid="1"/><tile gid="2147483650"/><tile/> <tile gid="2147483648"/><tile gid="0"/><tile gid="7"/>`),
		jsonLayer(`"data":[1, 2147483650, 0, 2147483648, 0, 7]`),
	}
	for _, compression := range []string{"", "gzip", "zlib", "zstd"} {
		all = append(all,
			xmlLayer(`encoding="base64" compression="`+compression+`"`, "\n  "+pack(compression, raw)+"\n "),
			jsonLayer(`"encoding":"base64","compression":"`+compression+`","data":"`+strings.ReplaceAll(pack(compression, raw), "/", `\/`)+`"`))
	}
	return all
}

func TestEveryEncodingGivesTheSameTiles(t *testing.T) {
	for _, text := range encodings() {
		runs := files{"m": text}.mustRead(t, "m").Layers[0].Runs
		if want := []Run{{0, 0, 2}, {1, 2, 3}}; !reflect.DeepEqual(runs, want) {
			t.Errorf("%s\ngives %v, want %v", text, runs, want)
		}
	}
}

func describe(value any) string {
	if id, isID := value.(ObjectID); isID {
		return fmt.Sprint("object ", int(id))
	}
	if n, isUntyped := value.(NumberOrID); isUntyped {
		value = float64(n)
	}
	properties, isClass := value.(Properties)
	if !isClass {
		return fmt.Sprintf("%#v", value)
	}
	var parts []string
	for _, p := range properties {
		parts = append(parts, p.Name+"="+describe(p.Value))
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func TestXMLAndJSONGiveTheSameMap(t *testing.T) {
	f := archive(t)
	for _, path := range []string{"maps/town.tmx", "maps/town.tmj"} {
		m := f.mustRead(t, path)
		got := fmt.Sprintln(m.Min, m.Max, describe(m.Properties))
		for _, layer := range m.Layers {
			got += fmt.Sprintln(layer.Name, layer.Offset, layer.Runs, describe(layer.Properties))
			for _, o := range layer.Objects {
				got += fmt.Sprintf("%d %q %q %s %v %v %v %v %q %s\n", o.ID, o.Name, o.Class, o.Shape, o.Center, o.Size, o.Rotation, o.Points, o.Text, describe(o.Properties))
			}
		}
		if got != f["town.txt"] {
			t.Errorf("%s gives\n%s\nwant\n%s", path, got, f["town.txt"])
		}
	}
}

func TestTilesThatAreNotSquareAreStillAMetre(t *testing.T) {
	o := files{"m": `<map tilewidth="32" tileheight="16"><objectgroup><object x="64" y="16" width="32" height="32" rotation="90"/></objectgroup></map>`}.
		mustRead(t, "m").Layers[0].Objects[0]
	if o.Center != (Point{1.5, 2}) || o.Size != (Point{2, 1}) || o.Rotation != 90 {
		t.Errorf("got %+v", o)
	}
}

func TestADeclaredEncodingIsFollowed(t *testing.T) {
	declaring := func(encoding, name string) files {
		return files{"m": `<?xml version="1.0" encoding="` + encoding + `"?>` + xmlMap(`<objectgroup><object name="`+name+`"/></objectgroup>`)}
	}
	for _, c := range [][3]string{{"windows-1252", "caf\xe9", "café"}, {"Shift_JIS", "\x94\xe0", "扉"}} {
		if name := declaring(c[0], c[1]).mustRead(t, "m").Layers[0].Objects[0].Name; name != c[2] {
			t.Errorf("%s: got %q", c[0], name)
		}
	}
	if _, err := Read("m", declaring("EBCDIC", "a").open); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
		t.Errorf("an unknown encoding gave %v", err)
	}
}

func TestBadFilesAreRefusedWithTheirPlace(t *testing.T) {
	objects := func(body string) string { return xmlMap("<objectgroup>\n" + body + "</objectgroup>") }
	for _, c := range [][2]string{
		{"", "m:1: the file is empty"},
		{"return {}", "m:1: this is not a file of Tiled's"},
		{`{"name": "x"}`, "m:1: the file is not a Tiled map"},
		{`<tileset/>`, "m:1: expected a map, but the file is a tileset"},
		{"\n" + `<map orientation="hexagonal"/>`, "m:2: hexagonal maps are not supported"},
		{`{"type":"map","orientation":"isometric"}`, "m:1: isometric maps are not supported"},
		{`<map/>`, "m:1: the map has no tilewidth"},
		{"<map>\n<layer>\n", "m:3: the file ends too soon"},
		{"<map>\n\n</layer>", "m:3: bad XML"},
		{"{\n\"a\": 1,\n}", "m:3: bad JSON"},
		{"{\n“a”: 1}", "m:2: bad JSON: found a curly quote"},
		{"<map>\n<<<<<<< HEAD\n", "m:2: the file has a merge conflict"},
		{xmlLayer(`encoding="csv"`, "\n1,1,1,\n1,x,1"), `m:4: layer "L": "x" is not a tile's number`},
		{jsonLayer("\"data\":[1,1,1,\n1,-1,1]"), `m:3: layer "L": "-1" is not`},
		{xmlLayer(`encoding="csv"`, "1,1"), `m:2: layer "L" has 2 tiles, but its size of 3 by 2 needs 6`},
		{xmlLayer(`encoding="hex"`, "00"), `the encoding "hex" is not supported`},
		{xmlLayer(`encoding="base64" compression="lzma"`, "AAAA"), `the compression "lzma" is not supported`},
		{xmlLayer(`encoding="base64" compression="zlib"`, "AAAA"), `its zlib data is damaged`},
		{xmlLayer(`encoding="base64"`, "!"), `its Base64 data is damaged`},
		{xmlMap(`<layer width="1000000" height="1000000"><data encoding="csv">1</data></layer>`), "m:2: with these 1000000 by 1000000"},
		{xmlMap(`<tileset firstgid="1" source="gone.tsx"/>`), `m:2: cannot read the tileset: there is no file "gone.tsx"`},
		{xmlMap(`<tileset firstgid="1" source="../x.tsx"/>`), "outside the game's folder"},
		{xmlMap(`<tileset firstgid="1" source="C:\x.tsx"/>`), "not a relative path"},
		{objects(`<object template="m"/>`), "m:1: expected a template, but the file is a map"},
		{objects(`<object x="1,5"/>`), `m:3: x must be a number, not "1,5"`},
		{objects(`<object x="NaN"/>`), `m:3: x must be a number`},
		{objects(`<object x="1e9"/>`), `m:3: this reaches more than 1000000 tiles`},
		{objects(`<object gid="4"/>`), "m:3: the object shows tile 4, which is in none"},
		{objects(`<object><polygon points="0,0 1"/></object>`), `m:3: the polygon has "1" where`},
		{objects(`<object><properties><property name="N" type="int" value="1.5"/></properties></object>`), `m:3: the int property "N" has the value "1.5"`},
		{objects(`<object><properties><property name="N" type="blob"/></properties></object>`), `the type "blob", which is not supported`},
		{objects(strings.Repeat("<object/>", MaxObjects+1)), "more than 50000 objects"},
		{xmlMap(strings.Repeat("<group>", 100)), "nested more than 64 deep"},
	} {
		if _, err := Read("m", files{"m": c[0]}.open); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s\ngives %v, want %s", c[0], err, c[1])
		}
	}
}

func TestACompressionBombIsNotUnpacked(t *testing.T) {
	zeros := make([]byte, 32<<20)
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		f := files{"m": xmlLayer(`encoding="base64" compression="`+compression+`"`, pack(compression, zeros))}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read("m", f.open)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "has more tiles than its size") || after.TotalAlloc-before.TotalAlloc > 8<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", compression, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestATemplateCannotMultiplyWithoutBound(t *testing.T) {
	f := files{
		"t": `<template><object><polygon points="` + strings.Repeat("1,1 ", 10_000) + `"/></object></template>`,
		"m": xmlMap("<objectgroup>" + strings.Repeat(`<object template="t"/>`, 10_000) + "</objectgroup>"),
	}
	if _, err := Read("m", f.open); err == nil || !strings.Contains(err.Error(), "properties and points") {
		t.Errorf("got %v", err)
	}
}

// FuzzRead changes a map or one of its files. An error must name a place, and a map must be finite.
func FuzzRead(f *testing.F) {
	base := archive(f)
	roles := [][2]string{
		{"maps/town.tmx", "maps/town.tmx"}, {"maps/town.tmj", "maps/town.tmj"}, {"sets/props.tsx", "maps/town.tmx"},
		{"sets/props.tsj", "maps/town.tmj"}, {"maps/parts/chest.tx", "maps/town.tmx"}, {"maps/parts/chest.tj", "maps/town.tmj"},
	}
	for i, role := range roles {
		f.Add(uint8(i), base[role[0]])
	}
	for _, text := range encodings() {
		f.Add(uint8(0), text)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		role := roles[int(which)%len(roles)]
		m, err := Read(role[1], func(path string) ([]byte, error) {
			if path == role[0] {
				return []byte(text), nil
			}
			return base.open(path)
		})
		if err != nil {
			if file, _, _ := strings.Cut(err.Error(), ":"); base[file] == "" {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		for _, layer := range m.Layers {
			for _, o := range layer.Objects {
				if sum := o.Center.X + o.Center.Y + o.Size.X + o.Size.Y + o.Rotation; math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Fatalf("not finite: %+v", o)
				}
			}
		}
	})
}
