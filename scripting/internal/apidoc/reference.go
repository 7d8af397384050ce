package apidoc

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func reference(api *bind.API) string {
	var t text
	t.line("# The Lua API\n\n<!-- %s -->\n", notice)
	t.line("A hook is a method that the engine calls if a class defines it. A setting is given in the table of `Class` or of a spawn, " +
		"and can be read and written on an object. `?` marks what may be nil or left out.\n")
	for _, topic := range api.Topics {
		t.line("- [%s](#%s)", topic.Title, slug(topic.Title, "-"))
	}
	h := homesOf(api)
	for _, topic := range api.Topics {
		t.line("\n## %s", topic.Title)
		t.paragraph(topic.Doc)
		for _, section := range topic.Sections {
			t.referenceSection(section, h.sections[section.Name] == section)
		}
		for _, table := range h.tablesIn(topic) {
			t.line("\n### %s (table)\n", table.Name)
			for _, field := range table.Fields {
				t.line("- `%s`: %s", typedName(field), field.Doc)
			}
		}
	}
	return t.String()
}

func (t *text) paragraph(prose string) {
	if prose != "" {
		t.line("\n%s", prose)
	}
}

func (t *text) referenceSection(section *bind.Section, isHome bool) {
	switch class := section.Class; {
	case section.Role == bind.Globals:
		t.line("\n### Functions")
	case !isHome:
		t.line("\n### More on %s", section.Name)
	case class != nil && class.Parent() != nil:
		t.line("\n### %s (extends %s)", section.Name, class.Parent().Name())
	default:
		t.line("\n### %s", section.Name)
	}
	if t.paragraph(section.Doc); len(section.Entries) > 0 {
		t.line("")
	}
	for _, entry := range section.Entries {
		t.line("- `%s`: %s", signature(section, entry), describe(entry))
		if entry.Sample != "" {
			t.line("  ```lua\n  %s\n  ```", strings.ReplaceAll(strings.ReplaceAll(entry.Sample, "\n", "\n  "), "\n  \n", "\n\n"))
		}
	}
}

var operatorForms = map[string]string{
	"call": "%s(%s)", "add": "%s + %s", "sub": "%s - %s", "mul": "%s * %s", "div": "%s / %s", "eq": "%s == %s", "unm": "-%s%s", "tostring": "tostring(%s%s)",
	"concat": "%s .. %s",
}

func signature(section *bind.Section, entry *bind.Entry) string {
	name := entry.Name
	switch {
	case entry.Role == bind.FieldEntry && section.Role == bind.NamespaceSection:
		return section.Name + "." + name + ": " + typeOf(entry.Results[0])
	case entry.Role == bind.FieldEntry, entry.Role == bind.SettingEntry:
		return name + ": " + typeOf(entry.Results[0])
	case entry.Role == bind.OperatorEntry:
		return fmt.Sprintf(operatorForms[name], section.Name, joined(entry.Params, typeOf))
	case section.Role == bind.NamespaceSection:
		name = section.Name + "." + name
	case section.Role == bind.SingletonSection:
		name = section.Name + ":" + name
	}
	call := name + "(" + joined(entry.Params, typedName) + ")"
	if len(entry.Results) == 0 {
		return call
	}
	return call + " -> " + joined(entry.Results, typeOf)
}
