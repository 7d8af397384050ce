package textfile

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func asUTF16(text string, order binary.AppendByteOrder) (raw []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw
}

func TestDecode(t *testing.T) {
	const text, mark = "name = \"영웅 🙂\"\r\n", "\uFEFF"
	for _, raw := range [][]byte{
		[]byte(text), []byte(mark + text),
		asUTF16(text, binary.LittleEndian), asUTF16(mark+text, binary.LittleEndian),
		asUTF16(text, binary.BigEndian), asUTF16(mark+text, binary.BigEndian),
	} {
		if got, err := Decode(raw); got != text || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
	for _, raw := range []string{"\xFF\xFEa", "\xFF\xFE\x3D\xD8", "\xFF\xFE\x3D\xD8a\x00", "\xFF\xFE\x00\x00a\x00\x00\x00"} {
		if _, err := Decode([]byte(raw)); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}

func TestLookalikeOnLine(t *testing.T) {
	for line, want := range map[string]string{
		`name = “arena”`:         "curly quote (“)",
		`name = "arena”`:         "curly quote (”)",
		"rate\u00a0= 30":         "no-break space",
		`x = –1`:                 "dash",
		`x ＝ 1`:                  "type = instead",
		`name = "it’s \"“" oops`: "",
		`oops # “quoted”`:        "",
	} {
		if got := LookalikeOnLine("a = “1”\n"+line, 2); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
