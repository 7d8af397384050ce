package tiled

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

// element is an XML element. JSON is brought into the same shape, so that one reader serves both.
type element struct {
	Place
	name       string
	attributes []attribute
	children   []*element
	text       string
}

type attribute struct{ name, value string }

// lookup, get and child take a nil element, which has nothing.
func (e *element) lookup(name string) (string, bool) {
	if e != nil {
		for _, a := range e.attributes {
			if a.name == name {
				return a.value, true
			}
		}
	}
	return "", false
}

func (e *element) get(name string) string {
	value, _ := e.lookup(name)
	return value
}

func (e *element) child(name string) *element {
	if e != nil {
		for _, c := range e.children {
			if c.name == name {
				return c
			}
		}
	}
	return nil
}

func (e *element) set(name, value string) {
	e.attributes = append(e.attributes, attribute{name, value})
}

func (e *element) add(child *element) { e.children = append(e.children, child) }

// Tiled writes under 20 on any element. The bound keeps lookup short.
const maxAttributes = 64

// parse reads a file by what it holds, whatever its extension. It takes what it makes from budget.
func parse(file string, raw []byte, budget *int) (*element, error) {
	start := Place{file, 1}
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, start.Errorf("%w", err)
	}
	if line := conflictLine(text); line > 0 {
		return nil, Place{file, line}.Errorf("the file has a merge conflict; resolve it and save again")
	}
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return nil, start.Errorf("the file is empty")
	case trimmed[0] == '{':
		return parseJSON(file, text, budget)
	case trimmed[0] == '<':
		return parseXML(file, text, len(text) != len(raw), budget)
	}
	return nil, start.Errorf("this is not a file of Tiled's: it starts with neither < nor {")
}

func conflictLine(text string) int {
	before, _, found := strings.Cut(text, "\n<<<<<<< ")
	if !found {
		return 0
	}
	return strings.Count(before, "\n") + 2
}

func checkSize(at Place, depth int, budget *int) error {
	if *budget--; *budget < 0 {
		return at.Errorf("the map and its files have more than %d elements, which is the limit", maxElements)
	}
	if depth > maxDepth {
		return at.Errorf("things are nested more than %d deep, which is the limit", maxDepth)
	}
	return nil
}

// parseXML takes no notice of the declared encoding if a byte order mark has settled it.
func parseXML(file, text string, isDecoded bool, budget *int) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if isDecoded || strings.HasPrefix(strings.ToLower(label), "utf") {
			return input, nil
		}
		if decoded, isKnown := decodeCharset(label, input); isKnown {
			return decoded, nil
		}
		return nil, errors.New("save the file as UTF-8")
	}
	document := &element{}
	open, texts := []*element{document}, [][]byte{nil}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, xmlError(Place{file, line}, err)
		}
		top := len(open) - 1
		switch t := token.(type) {
		case xml.StartElement:
			e := &element{Place: Place{file, line}, name: t.Name.Local}
			if len(t.Attr) > maxAttributes {
				return nil, e.Errorf("an element has more than %d attributes, which is the limit", maxAttributes)
			}
			for _, a := range t.Attr {
				e.set(a.Name.Local, a.Value)
			}
			if parent := open[top]; e.name == "tile" && (parent.name == "data" || parent.name == "chunk") {
				// The oldest encoding has an element for each cell. As CSV it takes far less memory.
				texts[top] = fmt.Appendf(texts[top], "%s,", orZero(e.get("gid")))
			} else if err := checkSize(e.Place, len(open), budget); err != nil {
				return nil, err
			} else {
				parent.add(e)
			}
			open, texts = append(open, e), append(texts, nil)
		case xml.EndElement:
			open[top].text = string(texts[top])
			open, texts = open[:top], texts[:top]
		case xml.CharData:
			texts[top] = append(texts[top], t...)
		}
	}
	switch len(document.children) {
	case 0:
		return nil, Place{file, 1}.Errorf("the file has no XML element")
	case 1:
		return document.children[0], nil
	}
	return nil, document.children[1].Errorf("bad XML: there is more after the end of the document")
}

func orZero(number string) string {
	if number == "" {
		return "0"
	}
	return number
}

func xmlError(at Place, err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		at.Line = syntax.Line
		if strings.HasPrefix(syntax.Msg, "unexpected EOF") {
			return at.Errorf("the file ends too soon; save it again from Tiled")
		}
		return at.Errorf("bad XML: %.200s", syntax.Msg)
	}
	return at.Errorf("bad XML: %.200s", strings.TrimPrefix(err.Error(), "xml: "))
}
