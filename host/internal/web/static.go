package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

const pageName = "index.html"

// pageFiles holds what a browser may load of the page, by path.
var pageFiles = sync.OnceValue(func() map[string]staticFile {
	files := map[string]staticFile{}
	eachPageFile(func(name string, content []byte) { files[name] = newStaticFile(name, content) })
	return files
})

func eachPageFile(visit func(name string, content []byte)) {
	// Embedded files can always be read.
	_ = fs.WalkDir(Page, ".", func(name string, _ fs.DirEntry, _ error) error {
		if contentTypes[path.Ext(name)] != "" {
			content, _ := fs.ReadFile(Page, name)
			visit(name, content)
		}
		return nil
	})
}

// contentTypes does not ask the system, since Windows may call a script text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// staticFile is kept only compressed, which is how every browser asks for it.
type staticFile struct {
	contentType, tag string
	gzipped          []byte
}

func newStaticFile(name string, content []byte) staticFile {
	var gzipped bytes.Buffer
	// A write to memory cannot fail.
	compressor := gzip.NewWriter(&gzipped)
	_, _ = compressor.Write(content)
	_ = compressor.Close()
	sum := sha256.Sum256(content)
	return staticFile{contentTypes[path.Ext(name)], fmt.Sprintf("%x", sum[:10]), gzipped.Bytes()}
}

func (f staticFile) serve(w http.ResponseWriter, r *http.Request, caching string) {
	header := w.Header()
	header.Set("Content-Type", f.contentType)
	header.Set("Cache-Control", caching)
	header.Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		header.Set("ETag", strconv.Quote(f.tag))
		http.ServeContent(&download{ResponseWriter: w}, r, "", time.Time{}, bytes.NewReader(f.gzipped))
	} else if plain, err := gzip.NewReader(bytes.NewReader(f.gzipped)); err == nil && r.Method == http.MethodGet {
		_, _ = io.Copy(&download{ResponseWriter: w}, plain) // only a browser that has gone makes this fail
	}
}
