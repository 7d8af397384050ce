// Package specreport writes the results of specs, for people and for CI servers.
package specreport

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting"
)

// Count returns how many results have a status.
func Count(results []scripting.SpecResult, status scripting.SpecStatus) int {
	n := 0
	for _, result := range results {
		if result.Status == status {
			n++
		}
	}
	return n
}

// Text lists the pending and the failed tests, and ends with the line "N passed, N failed".
func Text(w io.Writer, results []scripting.SpecResult) error {
	var report strings.Builder
	list := func(label string, status scripting.SpecStatus) {
		for _, result := range results {
			if result.Status != status {
				continue
			}
			place := result.File
			if result.Line > 0 {
				place += fmt.Sprint(":", result.Line)
			}
			fmt.Fprintf(&report, "%s %s\n", label, termtext.Line(place+": "+result.Name))
			if text := explanation(result); text != "" {
				fmt.Fprintf(&report, "    %s\n", termtext.Indent(text, "    "))
			}
			report.WriteString("\n")
		}
	}
	list("PENDING", scripting.SpecPending)
	list("FAIL", scripting.SpecFailed)
	fmt.Fprintf(&report, "%d passed, %d failed\n", Count(results, scripting.SpecPassed), Count(results, scripting.SpecFailed))
	_, err := io.WriteString(w, report.String())
	return err
}

func explanation(result scripting.SpecResult) string {
	return strings.TrimSpace(result.Message + "\n" + strings.ReplaceAll(result.Traceback, "\t", "  "))
}

type junitSuite struct {
	XMLName  xml.Name     `xml:""`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     string       `xml:"time,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr"`
	Line    int        `xml:"line,attr,omitempty"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes JUnit XML, with a suite for each file.
func JUnit(w io.Writer, results []scripting.SpecResult) error {
	all := newSuite("testsuites", "gamehost", results)
	for len(results) > 0 {
		n := 1
		for n < len(results) && results[n].File == results[0].File {
			n++
		}
		suite := newSuite("testsuite", results[0].File, results[:n])
		for _, result := range results[:n] {
			suite.Cases = append(suite.Cases, newCase(result))
		}
		all.Suites, results = append(all.Suites, suite), results[n:]
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func newSuite(element, name string, results []scripting.SpecResult) junitSuite {
	seconds := 0.0
	for _, result := range results {
		seconds += result.Duration.Seconds()
	}
	return junitSuite{
		XMLName: xml.Name{Local: element}, Name: name, Tests: len(results), Time: fmt.Sprintf("%.3f", seconds),
		Failures: Count(results, scripting.SpecFailed), Skipped: Count(results, scripting.SpecPending),
	}
}

func newCase(result scripting.SpecResult) junitCase {
	c := junitCase{Name: result.Name, Class: result.File, File: result.File, Line: result.Line}
	c.Time = fmt.Sprintf("%.3f", result.Duration.Seconds())
	headline, _, _ := strings.Cut(result.Message, "\n")
	switch result.Status {
	case scripting.SpecFailed:
		c.Failure = &junitNote{headline, explanation(result)}
	case scripting.SpecPending:
		c.Skipped = &junitNote{Message: headline}
	}
	return c
}
