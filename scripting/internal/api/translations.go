package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

func init() {
	register(155, "Translations", "A text is a string that holds a key and its arguments. It becomes words where it is shown, "+
		"in that player's language. See [translations.md](translations.md).", declareTranslations)
}

// LanguageType is a player's language, or several with commas between them.
var LanguageType = bind.Convert(bind.String, func(_ bind.Call, preference string) (string, error) {
	return preference, translation.CheckPreference(preference)
})

var argumentType = bind.NewType("string|number|boolean", func(_ bind.Call, value lua.LValue) (translation.Argument, error) {
	switch v := value.(type) {
	case lua.LNumber:
		return translation.Argument{Value: lua51.FormatNumber(float64(v)), IsNumber: true}, nil
	case lua.LString, lua.LBool:
		return translation.Argument{Value: v.String()}, nil
	}
	return translation.Argument{}, bind.Expected("a string, a number or a boolean", value)
}, nil)

func declareTranslations(t *bind.Topic) {
	t.Function("Text", "Returns a text. It can be stored, replicated and joined to other strings, and each player reads it in their own language.",
		bind.TryFn2(bind.String.Named("key"), bind.Pairs(argumentType).Optional().Named("arguments"), bind.String, makeText)).
		Example(`Messages.Broadcast("Feed", Text("found", { Player = "Ann", Count = 3 }))`)
	t.Function("Translate", "Returns a string with each text in it as words: in this machine's language, or in the one given. For sorting or searching by what a player reads.",
		bind.TryFn2(bind.String.Named("text"), LanguageType.Optional().Named("language"), bind.String, translate))
	t.Function("GetLanguage", "Returns the language that this machine shows: the best of the game's for its player.",
		bind.Fn0(bind.String, func(c bind.Call) string { return c.Engine.Translations().Language() }))
	t.Function("GetLanguages", "Returns the languages of the active translations. The first is the one that the game is written in.",
		bind.Fn0(bind.List(bind.String), func(c bind.Call) []string { return c.Engine.Translations().Languages() }))
	t.Function("SetLanguage", "Chooses the language of this machine's player. The players' page remembers it.",
		bind.Try1(LanguageType.Named("language"), func(c bind.Call, language string) error {
			if err := c.CheckInPlay(); err != nil {
				return err
			}
			c.Engine.Translations().SetPreference(language)
			return nil
		})).Example(`SetLanguage("ko")`)

	table := bind.Struct("AddTranslationsTable",
		bind.Required("File", bind.String, fileDoc, func(n *sheetName) *string { return &n.file }),
		bind.Field("Sheet", bind.String, worksheetDoc, func(n *sheetName) *string { return &n.worksheet }))
	t.Namespace("Action", "").Function("AddTranslations", "Adds a sheet with a row for each key and a column for each language. Of two with one key and language, the later counts.",
		bind.TryFn1(table.Named("fields"), actionKind.Type, readTranslations)).Example(`local words = Action.AddTranslations{ File = "text.csv" }`)
}

func makeText(c bind.Call, key string, given []bind.Pair[translation.Argument]) (string, error) {
	arguments := make([]translation.Argument, len(given))
	size := 0
	for i, pair := range given {
		arguments[i] = pair.Value
		arguments[i].Name = pair.Name
		size += len(pair.Name) + len(pair.Value.Value)
	}
	if err := chargeForText(c, len(key)+size); err != nil {
		return "", err
	}
	text, err := translation.Text(key, arguments...)
	// The scripts and the clients of a game without translations get std's English as plain strings, as they always have.
	// A module's top level may run before the game has added its own.
	if catalog := c.Engine.Translations(); catalog.IsOnlyStandard(key) && c.CheckInPlay() == nil {
		text = catalog.Translate(text)
	}
	return text, err
}

func translate(c bind.Call, text, language string) (string, error) {
	if err := c.CheckInPlay(); err != nil {
		return "", err
	}
	catalog := c.Engine.Translations()
	if language == "" {
		language = catalog.Preference()
	}
	words := catalog.TranslateFor(language, text)
	return words, chargeForText(c, max(len(text), len(words)))
}

func chargeForText(c bind.Call, bytes int) error {
	if limit := c.VM.Limits().StringBytes; bytes > limit {
		return fmt.Errorf("string too long: over the limit of %d bytes", limit)
	}
	lua51.Charge(c.L, bytes)
	return nil
}

// addTranslations is the action. Its key is that of the sheet's content, so a save undoes it and runs it again.
type addTranslations struct {
	sheet *translation.Sheet
	key   string
}

func readTranslations(c bind.Call, name sheetName) (experience.Action, error) {
	file, path, err := name.find(c)
	if err != nil {
		return nil, err
	}
	files := c.Program().Files()
	if files.IsPrivate(path) {
		return nil, fmt.Errorf("%s stays on the server, but each client translates for itself; move the sheet, and the script that names it, out of server/", file)
	}
	var words *translation.Sheet
	c.VM.Untimed(func() { words, err = program.TranslationsOf(c.Program(), file, path) }) // it is parsed only once
	if err != nil {
		return nil, err
	}
	if audit := c.Engine.Translations().Audit; audit != nil {
		audit.Add(path, words)
	}
	hash, _ := files.Hash(path)
	return addTranslations{words, "AddTranslations " + hash.String()}, nil
}

// Resolve implements experience.Action.
func (action addTranslations) Resolve(*experience.Resolver) (experience.Step, error) {
	return experience.Step{Key: action.key, Run: func(a *experience.Activation) error {
		a.OnUndo(a.World().Engine().Translations().Add(action.sheet))
		return nil
	}}, nil
}
