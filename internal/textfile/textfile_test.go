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
		asUTF16(mark+text, binary.LittleEndian), asUTF16(mark+text, binary.BigEndian),
	} {
		if got, err := Decode(raw); got != text || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
	// A Lua string may hold any bytes, and an XML file may declare Latin-1.
	for raw, want := range map[string]string{"": "", mark: "", "a": "a", "caf\xE9": "caf\xE9", mark + "caf\xE9": "caf\xE9"} {
		if got, err := Decode([]byte(raw)); got != want || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
}

func TestASecretIsNeverReadAsAnother(t *testing.T) {
	for _, raw := range [][]byte{
		asUTF16("secret", binary.LittleEndian), asUTF16("secret", binary.BigEndian),
		[]byte("\xFF\xFE\x00\x00s\x00\x00\x00"), []byte("\x00\x00\xFE\xFF\x00\x00\x00s"),
	} {
		if got, err := DecodeSecret(raw); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
	for raw, want := range map[string]string{"": "", "\x81\x02\x00\x03": "\x81\x02\x00\x03", "\xFF\xFEk\x00": "k"} {
		if got, err := DecodeSecret([]byte(raw)); got != want || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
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
