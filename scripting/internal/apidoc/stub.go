package apidoc

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func stub(topic *bind.Topic, h homes) string {
	var t text
	t.line("---@meta _\n-- %s", notice)
	for _, table := range h.tablesIn(topic) {
		t.line("\n---@class %s", table.Name)
		for _, field := range table.Fields {
			t.field(optionalName(field), field.Type, field.Doc)
		}
	}
	for _, section := range topic.Sections {
		holder := t.stubSection(section, h.sections[section.Name] == section)
		for _, entry := range section.Entries {
			switch entry.Role {
			case bind.FunctionEntry:
				t.stubFunction(strings.TrimPrefix(holder+".", "."), entry)
			case bind.MethodEntry:
				t.stubFunction(holder+":", entry)
			}
		}
	}
	return t.String()
}

func (t *text) comment(prose string) {
	for line := range strings.Lines(prose) {
		t.line("---%s", strings.TrimSuffix(line, "\n"))
	}
}

func (t *text) field(name, typeName, doc string) {
	t.comment(doc)
	t.line("---@field %s %s", name, typeName)
}

// stubSection declares the section's type with its fields, and returns the variable that takes its functions.
func (t *text) stubSection(section *bind.Section, isHome bool) (holder string) {
	if section.Role == bind.Globals {
		return ""
	}
	t.line("")
	t.comment(section.Doc)
	if class := section.Class; isHome && class != nil && class.Parent() != nil {
		t.line("---@class %s: %s", section.Name, class.Parent().Name())
	} else {
		t.line("---@class %s", section.Name)
	}
	if isHome && section.Class == engine.ObjectClass {
		t.field("Super", "any", "On a class, its parent.")
		t.field("[string]", "any", "What the game's own class declares.")
	}
	if isHome && section.Class != nil {
		t.line("---@operator call(table): ClassWithValues")
	}
	for _, entry := range section.Entries {
		t.stubMember(section, entry)
	}
	if isHome && section.Role != bind.ValueSection {
		t.line("%s = {}", section.Name)
		return section.Name
	}
	// A global function may have the name of a value, as Vector does.
	t.line("local %sMembers = {}", section.Name)
	return section.Name + "Members"
}

func (t *text) stubMember(section *bind.Section, entry *bind.Entry) {
	switch entry.Role {
	case bind.FieldEntry, bind.SettingEntry:
		t.field(entry.Name, typeOf(entry.Results[0]), describe(entry))
	case bind.EventEntry:
		t.field(entry.Name, "Event", sentences(describe(entry), "Listeners get `("+joined(slices.Concat([]bind.Slot{{Name: "owner"}}, entry.Params), nameOf)+")`."))
	case bind.HookEntry:
		if slices.ContainsFunc(section.Entries, func(other *bind.Entry) bool { return other != entry && other.Name == entry.Name }) {
			return
		}
		signature := "fun(" + joined(slices.Concat([]bind.Slot{{Name: "self", Type: section.Name}}, entry.Params), typedName) + ")"
		if len(entry.Results) > 0 {
			signature += ": " + joined(entry.Results, typeOf)
		}
		t.field(entry.Name, signature, describe(entry))
	case bind.OperatorEntry:
		if entry.Name == "unm" {
			t.line("---@operator unm: %s", entry.Results[0].Type)
		} else if entry.Name != "eq" && entry.Name != "tostring" {
			t.line("---@operator %s(%s): %s", entry.Name, entry.Params[0].Type, entry.Results[0].Type)
		}
	}
}

func (t *text) stubFunction(prefix string, entry *bind.Entry) {
	t.line("")
	t.comment(describe(entry))
	if entry.Sample != "" {
		t.comment("```lua\n" + entry.Sample + "\n```")
	}
	for _, param := range entry.Params {
		t.line("---@param %s %s", optionalName(param), param.Type)
	}
	for _, result := range entry.Results {
		t.line("---@return %s", sentences(typeOf(result), result.Name))
	}
	t.line("function %s%s(%s) end", prefix, entry.Name, joined(entry.Params, nameOf))
}
