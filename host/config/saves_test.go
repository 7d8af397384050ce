package config

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestAStoreNeverShowsItsPassword(t *testing.T) {
	for store, isValid := range map[string]bool{
		"postgres://game:hunter2@db/saves":       true,
		"postgresql://db/saves?password=hunter2": true,
		"postgres://game:1/hunter2@db/saves":     false,
		"postgres://game:1?hunter2@db/saves":     false,
		"postgres://game:1#hunter2@db/saves":     false,
		"postgres://game:x@hunter2/y@db/saves":   false,
		"postgres://game:%hunter2@db/saves":      false,
		"postgres://game:hunter2":                false,
		"postgress://game:hunter2@db/saves":      false,
		"host=db user=game password=hunter2":     false,
	} {
		c, err := Load(Sources{Environ: []string{"GAMEHOST_SAVES_STORE=" + store}})
		asJSON, _ := json.Marshal(c)
		if shown := fmt.Sprintf("%v %+v %s", err, c, asJSON); isValid != (err == nil) || strings.Contains(shown, "hunter2") {
			t.Errorf("%s gave %s", store, shown)
		}
	}
}
