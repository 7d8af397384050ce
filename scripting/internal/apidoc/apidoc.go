// Package apidoc writes the editor's stubs and the API reference from the declarations of the bindings.
package apidoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/scripting/internal/bind"
)

const notice = "Generated from the bindings by `go generate ./scripting/stubs`. Do not edit."

// Generate returns the content of each generated file, by its path in the repository.
func Generate(api *bind.API) map[string]string {
	files := map[string]string{"docs/api.md": reference(api), "scripting/stubs/globals.txt": strings.Join(Globals(api), "\n") + "\n"}
	homes := homesOf(api)
	for _, topic := range api.Topics {
		files["scripting/stubs/"+slug(topic.Title, "_")+".lua"] += stub(topic, homes)
	}
	return files
}

// Globals returns the sorted names of the API's globals.
func Globals(api *bind.API) (names []string) {
	for _, global := range api.Installed.Globals {
		names = append(names, global.Name)
	}
	for _, class := range api.Installed.Classes {
		names = append(names, class.Name())
	}
	slices.Sort(names)
	return names
}

func slug(title, separator string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.NewReplacer(",", "", "'", "").Replace(title)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return strings.Join(words, separator)
}

// homes says where each thing that several topics mention is defined.
type homes struct {
	sections map[string]*bind.Section
	tables   map[string]*bind.Topic
}

func homesOf(api *bind.API) homes {
	h := homes{map[string]*bind.Section{}, map[string]*bind.Topic{}}
	for _, topic := range api.Topics {
		for _, section := range topic.Sections {
			if home := h.sections[section.Name]; home == nil || home.Doc == "" && section.Doc != "" {
				h.sections[section.Name] = section
			}
		}
		for _, table := range tablesOf(topic) {
			if h.tables[table.Name] == nil {
				h.tables[table.Name] = topic
			}
		}
	}
	return h
}

// tablesOf returns the tables of named fields that a topic mentions, each once.
func tablesOf(topic *bind.Topic) (tables []*bind.Table) {
	for _, section := range topic.Sections {
		for _, entry := range section.Entries {
			for _, slot := range slices.Concat(entry.Params, entry.Results) {
				for _, table := range slot.Tables {
					if !slices.ContainsFunc(tables, func(other *bind.Table) bool { return other.Name == table.Name }) {
						tables = append(tables, table)
					}
				}
			}
		}
	}
	return tables
}

func (h homes) tablesIn(topic *bind.Topic) []*bind.Table {
	return slices.DeleteFunc(tablesOf(topic), func(table *bind.Table) bool { return h.tables[table.Name] != topic })
}

type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func joined(slots []bind.Slot, format func(bind.Slot) string) string {
	parts := make([]string, len(slots))
	for i, slot := range slots {
		parts[i] = format(slot)
	}
	return strings.Join(parts, ", ")
}

func nameOf(slot bind.Slot) string { return slot.Name }

func typeOf(slot bind.Slot) string {
	switch {
	case !slot.MayBeNil || slot.Type == "any":
		return slot.Type
	case strings.ContainsAny(slot.Type, "| "):
		return "(" + slot.Type + ")?"
	}
	return slot.Type + "?"
}

func optionalName(slot bind.Slot) string {
	if slot.MayBeNil && slot.Name != "..." && slot.Name[0] != '[' {
		return slot.Name + "?"
	}
	return slot.Name
}

func typedName(slot bind.Slot) string { return optionalName(slot) + ": " + slot.Type }

// describe returns all that is said of an entry in prose.
func describe(entry *bind.Entry) string {
	var lead, readOnly string
	switch entry.Role {
	case bind.SettingEntry:
		lead = "Setting."
	case bind.HookEntry:
		lead = "Hook."
	case bind.EventEntry:
		lead = "Event."
	}
	if entry.ReadOnly {
		readOnly = "Read-only."
	}
	return sentences(lead, entry.Doc, entry.Note, readOnly)
}
