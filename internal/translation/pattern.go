package translation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Pattern is one translation, parsed. It is written in the part of ICU's MessageFormat that games need:
//
//	{Player} found {Count, plural, =0 {nothing} one {a coin} other {# coins}}
//
// Clients that run no Lua get it as JSON, under these names.
type Pattern []Part

// Part is plain Text, or else stands for an Argument. With Cases the argument chooses one of them.
type Part struct {
	Text     string `json:"text,omitempty"`
	Argument string `json:"argument,omitempty"`
	// Kind is plural or select, if there are Cases.
	Kind  string             `json:"kind,omitempty"`
	Cases map[string]Pattern `json:"cases,omitempty"`
}

const (
	pluralKind = "plural"
	selectKind = "select"
	otherCase  = "other"
)

type patternParser struct{ rest string }

func parsePattern(text string) (Pattern, error) {
	p := patternParser{markers.Replace(text)}
	pattern, err := p.pattern("", 0)
	if err == nil && p.rest != "" {
		err = errors.New(`a } closes nothing; write \} for the sign itself`)
	}
	return pattern, err
}

// pattern reads up to a closing brace. Count is the argument that # stands for, if this is in a plural.
func (p *patternParser) pattern(count string, depth int) (Pattern, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("choices nest more than %d deep", maxDepth)
	}
	pattern := Pattern{}
	for {
		if text := p.plainText(count != ""); text != "" {
			pattern = append(pattern, Part{Text: text})
		}
		switch {
		case p.take("#"):
			pattern = append(pattern, Part{Argument: count})
		case p.take("{"):
			part, err := p.argument(count, depth)
			if err != nil {
				return nil, err
			}
			pattern = append(pattern, part)
		default:
			return pattern, nil
		}
	}
}

func (p *patternParser) take(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, sign)
	return found
}

func (p *patternParser) plainText(inPlural bool) string {
	var text strings.Builder
	for p.rest != "" && p.rest[0] != '{' && p.rest[0] != '}' && (p.rest[0] != '#' || !inPlural) {
		if len(p.rest) > 1 && p.rest[0] == '\\' && strings.Contains(`{}#\`, p.rest[1:2]) {
			p.rest = p.rest[1:]
		}
		text.WriteByte(p.rest[0])
		p.rest = p.rest[1:]
	}
	return text.String()
}

// word reads up to the next comma or brace.
func (p *patternParser) word() string {
	length := strings.IndexAny(p.rest, ",{}")
	if length < 0 {
		length = len(p.rest)
	}
	word := p.rest[:length]
	p.rest = p.rest[length:]
	return strings.TrimSpace(word)
}

func (p *patternParser) argument(count string, depth int) (part Part, err error) {
	part.Argument = p.word()
	if !isName(part.Argument) {
		return part, fmt.Errorf(`expected the name of an argument after {, as in {Count}, got %.40q; write \{ for the sign itself`, part.Argument)
	}
	if p.take(",") {
		part.Kind = p.word()
		if part.Kind != pluralKind && part.Kind != selectKind || !p.take(",") {
			return part, fmt.Errorf("expected plural or select after {%s, as in {%[1]s, plural, one {# coin} other {# coins}}", part.Argument)
		}
		if part.Kind == pluralKind {
			count = part.Argument
		}
		if part.Cases, err = p.cases(part, count, depth); err != nil {
			return part, err
		}
	}
	if !p.take("}") {
		return part, fmt.Errorf("{%s is not closed; add a }", part.Argument)
	}
	return part, nil
}

func (p *patternParser) cases(of Part, count string, depth int) (map[string]Pattern, error) {
	cases := map[string]Pattern{}
	for name := p.word(); name != ""; name = p.word() {
		switch {
		case !p.take("{"):
			return nil, fmt.Errorf("expected the words for %.40q in braces, as in other {# coins}", name)
		case of.Kind == pluralKind && !isPluralCase(name):
			return nil, fmt.Errorf("%.40q is no plural form; they are %s, and a number such as =0", name, strings.Join(pluralForms, ", "))
		case cases[name] != nil:
			return nil, fmt.Errorf("{%s} has the case %.40q twice; delete one", of.Argument, name)
		}
		words, err := p.pattern(count, depth+1)
		if err != nil {
			return nil, err
		}
		if !p.take("}") {
			return nil, fmt.Errorf("the case %.40q is not closed; add a }", name)
		}
		cases[name] = words
	}
	if cases[otherCase] == nil {
		return nil, fmt.Errorf("{%s} needs the case other {…}, for whatever the rest do not cover", of.Argument)
	}
	return cases, nil
}

func isPluralCase(name string) bool {
	number, isExact := strings.CutPrefix(name, "=")
	_, err := strconv.ParseFloat(number, 64)
	return isExact && err == nil || slices.Contains(pluralForms, name)
}

// format shows an argument that was not given as its name in braces.
func (pattern Pattern) format(to *strings.Builder, lang string, arguments []Argument) {
	for _, part := range pattern {
		given := Argument{Value: "{" + part.Argument + "}"}
		if at := slices.IndexFunc(arguments, func(a Argument) bool { return a.Name == part.Argument }); at >= 0 {
			given = arguments[at]
		}
		switch {
		case to.Len() > maxGrowth:
			return
		case part.Argument == "":
			to.WriteString(part.Text)
		case part.Cases == nil:
			to.WriteString(given.Value)
		default:
			part.choose(lang, given).format(to, lang, arguments)
		}
	}
}

func (part Part) choose(lang string, given Argument) Pattern {
	names := []string{given.Value}
	if part.Kind == pluralKind {
		names = []string{"=" + given.Value, pluralForm(lang, given.Value)}
	}
	for _, name := range names {
		if words, found := part.Cases[name]; found {
			return words
		}
	}
	return part.Cases[otherCase]
}

// walk visits every part that stands for an argument.
func (pattern Pattern) walk(visit func(Part)) {
	for _, part := range pattern {
		if part.Argument != "" {
			visit(part)
		}
		for _, words := range part.Cases {
			words.walk(visit)
		}
	}
}

// arguments returns the sorted names of those that the pattern uses.
func (pattern Pattern) arguments() (names []string) {
	pattern.walk(func(part Part) { names = append(names, part.Argument) })
	slices.Sort(names)
	return slices.Compact(names)
}
