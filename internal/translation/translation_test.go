package translation

import (
	"strings"
	"testing"
)

func sheetOf(t testing.TB, file, text string) *Sheet {
	t.Helper()
	s, err := Read(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestASheetThatIsSavedKeepsItsPlace(t *testing.T) {
	var c Catalog
	remove := c.Add(sheetOf(t, "game.csv", "Key,en,ko\na,first,\nb,old,"))
	c.Add(sheetOf(t, "event.csv", "Key,ko,en\na,,second"))
	remove()
	c.Add(sheetOf(t, "game.csv", "Key,en,ko\na,first,\nb,new,"))
	if got := c.Language() + " " + c.Words("a") + " " + c.Words("b"); got != "en second new" {
		t.Errorf("got %q", got)
	}
}

func TestTheBestLanguage(t *testing.T) {
	var c Catalog
	c.Add(sheetOf(t, "a.csv", "A title\nEnglish (en);KEY;Notes;pt_br;zh-Hans;zh-Hant;id\nkey;key;;;;;"))
	for preference, want := range map[string]string{
		"": "en", "xx!": "en", "fr,pt-PT": "pt-BR", "zh-TW": "zh-Hant", "zh-CN,en": "zh-Hans", "id-ID": "id", "ko": "en",
	} {
		if got := c.LanguageFor(preference); got != want {
			t.Errorf("%q gets %s, want %s", preference, got, want)
		}
	}
}

// A game may show a string that a client has sent.
func FuzzTranslate(f *testing.F) {
	var c Catalog
	c.Add(sheetOf(f, "a.csv", "Key,en\na,"+strings.Repeat("{A}", 50)+"\nn,\"{A, plural, one {#} other {##}}\""))
	bomb := "x"
	for range 20 {
		bomb, _ = Text("a", Argument{Name: "A", Value: bomb})
		f.Add(strings.Repeat(bomb, 10))
	}
	f.Add(strings.Repeat(start, 10_000))
	f.Add(start + "n" + separator + "A#" + strings.Repeat("9", 500) + ".5" + end + end + start + separator + end)
	f.Fuzz(func(t *testing.T, s string) {
		if got := c.Translate(s); len(got) > 8*(len(s)+maxGrowth) {
			t.Errorf("%d bytes became %d", len(s), len(got))
		}
		text, _ := Text("missing", Argument{Name: "A", Value: s})
		if got := c.Translate("<" + text + ">"); got != "<missing>" {
			t.Errorf("the argument broke out of its text: %q", got)
		}
	})
}
