package specreport

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/gamehost/gamehost/scripting"
)

var results = []scripting.SpecResult{
	{File: "a_spec.lua", Line: 1, Name: "works", Status: scripting.SpecPassed},
	{File: "a_spec.lua", Line: 2, Name: "<breaks>\x1b", Status: scripting.SpecFailed, Message: "a_spec.lua:3: differ\n  x"},
	{File: "b_spec.lua", Line: 4, Name: "later", Status: scripting.SpecPending},
}

func TestText(t *testing.T) {
	const want = `PENDING b_spec.lua:4: later

FAIL a_spec.lua:2: <breaks>\x1b
    a_spec.lua:3: differ
      x

1 passed, 1 failed
`
	var out bytes.Buffer
	if err := Text(&out, results); err != nil || out.String() != want {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestJUnitIsWellFormed(t *testing.T) {
	var out bytes.Buffer
	var all junitSuite
	if err := JUnit(&out, results); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &all); err != nil {
		t.Fatal(err)
	}
	if all.XMLName.Local != "testsuites" || all.Tests != 3 || all.Failures != 1 || len(all.Suites) != 2 ||
		all.Suites[0].Cases[1].Failure.Text != results[1].Message || all.Suites[1].Cases[0].Skipped == nil {
		t.Errorf("got:\n%s", &out)
	}
}
