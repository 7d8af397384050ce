package gamefiles

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"testing"
)

func TestAClientFollowsByDifferences(t *testing.T) {
	paths := []string{"scripts/server/secret.lua"}
	for i := range 200 {
		paths = append(paths, fmt.Sprintf("scripts/m%d.lua", i))
	}
	first := snapshot(t, paths...)
	client, err := Unpack(first.Pack(nil), nil)
	must(t, err)
	wantList(t, Diff(client, first), "scripts/server/secret.lua")

	second := with(t, first, map[string][]byte{"scripts/m1.lua": nil, "scripts/m2.lua": {}, "scripts/server/secret.lua": []byte("new")})
	update := second.Pack(first)
	if len(update) > 128 {
		t.Errorf("an update of two files takes %d bytes", len(update))
	}
	client, err = Unpack(update, client)
	must(t, err)
	wantList(t, Diff(client, second.Public()))
	if _, err := Unpack(update, client); !errors.Is(err, ErrWrongBase) {
		t.Errorf("applying an update twice gave %v", err)
	}
}

func forge(body []byte) []byte {
	pack := bytes.NewBuffer(append([]byte{packFormat, kindWhole}, make([]byte, len(Hash{}))...))
	compressor, _ := flate.NewWriter(pack, flate.HuffmanOnly)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	return pack.Bytes()
}

func oneFile(path string, size uint64) []byte {
	return append(binary.AppendUvarint(appendBytes([]byte{0, 1}, []byte(path)), size), 0)
}

func TestUnpackRefusesABadServer(t *testing.T) {
	good := snapshot(t, "scripts/a.lua").Pack(nil)
	for want, pack := range map[string][]byte{
		"lead from the game folder down": forge(oneFile("../a.lua", 0)),
		"private to the server":          forge(oneFile("scripts/server/a.lua", 0)),
		"the size of scripts/a.lua":      forge(oneFile("scripts/a.lua", 1<<40)),
		"cut short":                      forge(oneFile("scripts/a.lua", 1<<20)),
		"checksum":                       forge(oneFile("scripts/a.lua", 0)),
		"the count of files":             forge(binary.AppendUvarint(nil, 1<<50)),
		"the length of a path":           forge(binary.AppendUvarint([]byte{1}, 1<<50)),
		"do not end":                     append(bytes.Clone(good), 0),
		"format":                         {9, 0},
	} {
		_, err := Unpack(pack, nil)
		wantError(t, err, want)
	}
	for n := range good {
		if _, err := Unpack(good[:n], nil); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(good))
		}
	}
}

func FuzzUnpack(f *testing.F) {
	held := snapshot(f, "scripts/a.lua", "experiences/x.lua")
	f.Add(held.Pack(nil))
	f.Add(snapshot(f, "scripts/b.lua").Pack(held))
	f.Add(oneFile("scripts/a.lua", 0))
	f.Fuzz(func(t *testing.T, input []byte) {
		// As a body too, since few mutations survive decompression.
		for _, pack := range [][]byte{input, forge(input)} {
			files, err := Unpack(pack, held)
			if err != nil {
				continue
			}
			again, err := Unpack(files.Pack(nil), nil)
			must(t, err)
			wantList(t, Diff(files.Public(), again))
		}
	})
}
