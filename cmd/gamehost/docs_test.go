package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestThePageOfCommandsHasEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string][]string{}
	firstCell, flagName := regexp.MustCompile("(?m)^\\| `--[^|]*"), regexp.MustCompile(`--([\w-]+)`)
	for _, section := range strings.Split(string(page), "\n## `gamehost ")[1:] {
		use, _, _ := strings.Cut(section, "`")
		documented[use] = nil
		for _, match := range flagName.FindAllStringSubmatch(strings.Join(firstCell.FindAllString(section, -1), ""), -1) {
			documented[use] = append(documented[use], match[1])
		}
	}
	for _, cmd := range newRootCommand().Commands() {
		var flags []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag.Name) })
		listed, has := documented[cmd.Use]
		if slices.Sort(listed); !has || !slices.Equal(flags, listed) {
			t.Errorf("docs/commands.md needs a section `gamehost %s` with the flags %q; it has %q", cmd.Use, flags, listed)
		}
		delete(documented, cmd.Use)
	}
	for use := range documented {
		t.Errorf("docs/commands.md describes `gamehost %s`, which does not exist", use)
	}
}
