package translation

import (
	"encoding/json"
	"slices"
	"strings"
)

// Catalog is the translations that are active on one machine, and its player's language. Its zero value has none.
type Catalog struct {
	// Standard returns the words of scripts/std, or nil. They lie under the game's.
	Standard func() *Sheet
	// Audit is set only by `gamehost check`.
	Audit *Audit

	// sheets are the game's, in the order in which they were added.
	sheets []*Sheet
	// order names each sheet that has been added, so that one which a reload adds anew takes its old place.
	order      []string
	preference string
	// language is the best for the preference, or "" until that has been worked out. The same goes for pageWords.
	language  string
	pageWords map[string]string
	version   int
}

// Add lays a sheet over the others, until remove is called.
func (c *Catalog) Add(s *Sheet) (remove func()) {
	if len(c.sheets) == 0 {
		c.order = nil
	}
	if !slices.Contains(c.order, s.name()) {
		c.order = append(c.order, s.name())
	}
	c.sheets = append(c.sheets, s)
	slices.SortStableFunc(c.sheets, func(a, b *Sheet) int { return slices.Index(c.order, a.name()) - slices.Index(c.order, b.name()) })
	c.changed()
	return func() {
		// Two features may add the same sheet, and each takes back only its own.
		at := slices.Index(c.sheets, s)
		c.sheets = slices.Delete(c.sheets, at, at+1)
		c.changed()
	}
}

func (c *Catalog) changed() {
	c.language = ""
	c.pageWords = nil
	c.version++
}

// Version rises whenever a sheet is added or removed.
func (c *Catalog) Version() int { return c.version }

// Languages returns those of the game's sheets. The first is the one that the game is written in.
func (c *Catalog) Languages() []string {
	languages := []string{}
	for _, s := range c.sheets {
		for _, lang := range s.Languages {
			if !slices.Contains(languages, lang) {
				languages = append(languages, lang)
			}
		}
	}
	return languages
}

// SetPreference takes the player's languages, with commas between them and the best first.
func (c *Catalog) SetPreference(preference string) {
	c.preference = preference[:min(len(preference), MaxPreference)]
	c.language = ""
	c.pageWords = nil
}

// Preference returns what SetPreference was given.
func (c *Catalog) Preference() string { return c.preference }

// Language returns the language that this machine shows.
func (c *Catalog) Language() string {
	if c.language == "" {
		c.language = c.LanguageFor(c.preference)
	}
	return c.language
}

// LanguageFor returns the language that a player with this preference is shown.
func (c *Catalog) LanguageFor(preference string) string {
	if len(c.sheets) == 0 {
		return "en"
	}
	return bestLanguage(c.Languages(), preference)
}

// all returns the sheets with the topmost first.
func (c *Catalog) all() []*Sheet {
	all := slices.Clone(c.sheets)
	slices.Reverse(all)
	if c.Standard != nil && c.Standard() != nil {
		all = append(all, c.Standard())
	}
	return all
}

// find returns the words for a key, and the language that they are in. For pt-BR it tries pt-BR, then pt, then the
// game's first language, and then any. It returns nil for a key that has no words at all.
func (c *Catalog) find(key, lang string) (Pattern, string) {
	wanted := []string{lang}
	for at := strings.LastIndex(lang, "-"); at > 0; at = strings.LastIndex(lang[:at], "-") {
		wanted = append(wanted, lang[:at])
	}
	if len(c.sheets) > 0 {
		wanted = append(wanted, c.sheets[0].Languages[0])
	}
	sheets := c.all()
	for _, s := range sheets {
		wanted = append(wanted, s.Languages[0])
	}
	for _, s := range sheets {
		wanted = append(wanted, s.Languages...)
	}
	for _, lang := range wanted {
		for _, s := range sheets {
			if pattern := s.find(key, lang); pattern != nil {
				return pattern, lang
			}
		}
	}
	return nil, ""
}

// Translate returns s with each text in it as words of this machine's language.
func (c *Catalog) Translate(s string) string {
	if !HasText(s) {
		return s
	}
	return c.translateTo(c.Language(), s)
}

// TranslateFor is Translate for a player with another preference.
func (c *Catalog) TranslateFor(preference, s string) string {
	if !HasText(s) {
		return s
	}
	return c.translateTo(c.LanguageFor(preference), s)
}

func (c *Catalog) translateTo(lang, s string) string {
	return replaceTexts(s, 0, func(key string, arguments []Argument) string { return c.words(key, lang, arguments) })
}

// Words returns a key's words in this machine's language, or the key if it has none.
func (c *Catalog) Words(key string) string {
	if len(c.sheets) == 0 {
		return key
	}
	return c.words(key, c.Language(), nil)
}

func (c *Catalog) words(key, lang string, arguments []Argument) string {
	pattern, lang := c.find(key, lang)
	if pattern == nil {
		return key
	}
	var words strings.Builder
	pattern.format(&words, lang, arguments)
	return words.String()
}

// IsOnlyStandard reports whether a key is one of std's, in a game that has no translations.
func (c *Catalog) IsOnlyStandard(key string) bool {
	return len(c.sheets) == 0 && c.Standard != nil && c.Standard() != nil && c.Standard().rows[key].patterns != nil
}

// Export returns, as JSON, all that a client without Lua needs to translate for a player.
func (c *Catalog) Export(preference string) string {
	type entry struct {
		Language string  `json:"language"`
		Pattern  Pattern `json:"pattern"`
	}
	chosen, texts := c.LanguageFor(preference), map[string]entry{}
	for _, s := range c.all() {
		for key := range s.rows {
			if pattern, lang := c.find(key, chosen); pattern != nil {
				texts[key] = entry{lang, pattern}
			}
		}
	}
	exported, _ := json.Marshal(map[string]any{"language": chosen, "languages": c.Languages(), "texts": texts}) // plain values
	return string(exported)
}

// pagePrefix starts the keys of the players' page.
const pagePrefix = "page."

// PageWords gives what stands in the place of the page's own English words, in this machine's language. The page
// fills in their arguments itself. It returns nil for a game without translations. Do not change the map.
func (c *Catalog) PageWords() map[string]string {
	if c.pageWords != nil || len(c.sheets) == 0 {
		return c.pageWords
	}
	c.pageWords = map[string]string{}
	if c.Standard == nil || c.Standard() == nil {
		return c.pageWords
	}
	english := Catalog{Standard: c.Standard}
	for _, key := range c.Standard().keysInOrder() {
		if own, words := english.words(key, "en", nil), c.Words(key); strings.HasPrefix(key, pagePrefix) && words != own {
			c.pageWords[own] = words
		}
	}
	return c.pageWords
}
