package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/host/internal/web/wasm"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

// ledgerName lists the files that exports have written in a folder. No other file is ever replaced or removed.
const ledgerName = "gamehost-export.txt"

const ledgerHeading = "# `gamehost export` wrote these files, and will replace or remove them. It leaves all others alone.\n"

// content writes one file of a site.
type content func(io.Writer) error

func bytesOf(data []byte) content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Export writes a static site into dir: the page, the client, and the assets of files, which may be nil.
func Export(dir string, settings Settings, client *wasm.Client, files *gamefiles.Files) error {
	site := siteContents(settings, client, files)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// A Root refuses to leave the folder, whatever its links and its ledger say.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	own, err := readLedger(root)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(site))
	if err := checkOwn(root, own, names); err != nil {
		return err
	}
	// The ledger comes first, so that an export that is cut short can be run again.
	if err := writeLedger(root, slices.Concat(own, names)); err != nil {
		return err
	}
	// In this order the page and site.json come last, so a site that is being served never names a file that it lacks.
	for _, name := range names {
		if err := replaceFile(root, name, site[name]); err != nil {
			return err
		}
	}
	for _, name := range own {
		if site[name] == nil {
			if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return writeLedger(root, names)
}

// CheckFolder reports a folder that Export would refuse for its page, before time is spent on a build.
func CheckFolder(dir string) error {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	own, err := readLedger(root)
	if err != nil {
		return err
	}
	return checkOwn(root, own, []string{pageName, wasm.IndexName})
}

func siteContents(settings Settings, client *wasm.Client, files *gamefiles.Files) map[string]content {
	described, _ := json.MarshalIndent(index{Settings: settings, Files: client.Files, Translations: pageWordsOf(files)}, "", "  ") // plain values
	site := map[string]content{
		wasm.IndexName: bytesOf(append(described, '\n')), client.Runtime: bytesOf(client.RuntimeScript),
		client.Client: client.WriteProgram, client.Client + ".gz": bytesOf(client.Gzipped),
	}
	eachPageFile(func(name string, data []byte) {
		if name == pageName {
			data = withPolicy(data, settings)
		}
		site[name] = bytesOf(data)
	})
	for name, asset := range files.Assets() {
		site[assetsPrefix+asset.Hash+assetSuffix] = func(w io.Writer) error { return files.CopyAsset(w, name) }
	}
	return site
}

var (
	charsetTag = regexp.MustCompile(`<meta charset=[^>]*>`)
	// A policy has no way to write any other host, such as an IPv6 address.
	plainHost = regexp.MustCompile(`^[A-Za-z0-9.-]+(:\d+)?$`)
)

// withPolicy puts the content policy into the page, since a static host sends no such header.
func withPolicy(page []byte, settings Settings) []byte {
	var servers string
	if parsed, err := url.Parse(settings.Server); err == nil && settings.Server != "" {
		source := parsed.Scheme + ":"
		if plainHost.MatchString(parsed.Host) {
			source += "//" + parsed.Host
		}
		servers = source + " " + strings.Replace(source, "ws", "http", 1)
	}
	tag := charsetTag.Find(page)
	policy := fmt.Sprintf("%s\n    <meta http-equiv=\"Content-Security-Policy\" content=\"%s\" />", tag, html.EscapeString(settings.contentPolicy(servers)))
	return bytes.Replace(page, tag, []byte(policy), 1)
}

func checkOwn(root *os.Root, own, names []string) error {
	for _, name := range names {
		if _, isOwn := slices.BinarySearch(own, name); !isOwn {
			if _, err := root.Lstat(name); err == nil {
				return notOwn(root, name)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func notOwn(root *os.Root, name string) error {
	return fmt.Errorf("%s already has a file %s that no export wrote; nothing was changed. Choose another folder, or move that file", root.Name(), name)
}

// readLedger returns the names in order.
func readLedger(root *os.Root) ([]string, error) {
	text, err := root.ReadFile(ledgerName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	names, isLedger := strings.CutPrefix(strings.ReplaceAll(string(text), "\r\n", "\n"), ledgerHeading)
	if !isLedger {
		return nil, notOwn(root, ledgerName)
	}
	return slices.Sorted(strings.FieldsSeq(names)), nil
}

func writeLedger(root *os.Root, names []string) error {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return replaceFile(root, ledgerName, bytesOf([]byte(ledgerHeading+strings.Join(names, "\n")+"\n")))
}

// replaceFile renames a whole file into place, so that nobody downloads half of it.
func replaceFile(root *os.Root, name string, write content) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	const partial = "gamehost-export.partial"
	_ = root.Remove(partial) // an export that was killed leaves it
	file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		_ = root.Remove(partial)
	}
	return err
}
