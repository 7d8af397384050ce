package web

import (
	"sync"
	"weak"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/translation"
)

// pageWords are the page's own words in one language. The page needs them before any game has loaded.
type pageWords struct {
	Language string
	Words    map[string]string
}

// pageWordsOf takes them from every sheet of translations that a snapshot's scripts name, since no experience has been chosen yet.
func pageWordsOf(files *gamefiles.Files) (all []pageWords) {
	read := func(path string) *translation.Sheet {
		imported, _ := files.Read(path)
		sheet, _ := translation.Read(path, imported) // the script that adds it reports what is wrong
		return sheet
	}
	catalog := translation.Catalog{Standard: sync.OnceValue(func() *translation.Sheet { return read(gamefiles.StandardText) })}
	for _, path := range files.TranslationSheets() {
		if sheet := read(path); sheet != nil {
			catalog.Add(sheet)
		}
	}
	for _, language := range catalog.Languages() {
		catalog.SetPreference(language)
		all = append(all, pageWords{language, catalog.PageWords()})
	}
	return all
}

// pageWordsCache spares each visitor the parsing of the sheets.
type pageWordsCache struct {
	mutex sync.Mutex
	of    weak.Pointer[gamefiles.Files]
	words []pageWords
}

// get takes the snapshots with the newest first.
func (c *pageWordsCache) get(snapshots []*gamefiles.Files) []pageWords {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(snapshots) > 0 && c.of.Value() != snapshots[0] {
		c.of, c.words = weak.Make(snapshots[0]), pageWordsOf(snapshots[0])
	}
	return c.words
}
