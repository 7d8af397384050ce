package wasm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gamehost/gamehost"
)

// mainPackage is the client's program, within the source.
const mainPackage = "./host/internal/web/client"

// eachSourceFile leaves out tests, which an embed pattern cannot.
func eachSourceFile(visit func(name string, content []byte) error) error {
	return fs.WalkDir(gamehost.ClientSource, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		content, err := gamehost.ClientSource.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

// SourceID identifies the source that this program builds its client from.
var SourceID = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = eachSourceFile(func(name string, content []byte) error { // embedded files can always be read
		// Git for Windows checks text out with other line ends, and that is still the same source.
		text := strings.ReplaceAll(string(content), "\r\n", "\n")
		_, err := fmt.Fprintf(sum, "%s\x00%d\x00%s", name, len(text), text)
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)[:10])
})

func writeSource(dir string) error {
	return eachSourceFile(func(name string, content []byte) error { return writeFile(dir, name, content) })
}

func writeFile(dir, name string, content []byte) error {
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// neededGo returns the version in go.mod, such as "go1.26.8".
func neededGo() string {
	module, _ := gamehost.ClientSource.ReadFile("go.mod") // it is embedded
	_, rest, _ := strings.Cut(string(module), "\ngo ")
	return "go" + strings.Fields(rest)[0]
}
