package wasm

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ignore(float64) {}

// fakeGo puts a go command of this version on the PATH, and returns how to count its builds. A build runs the given line first.
func fakeGo(t *testing.T, version, line string) (builds func() int) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for go is a shell script")
	}
	dir := t.TempDir()
	must(t, writeFile(dir, "lib/wasm/wasm_exec.js", []byte("// runtime")))
	must(t, os.WriteFile(filepath.Join(dir, "go"), []byte(`#!/bin/sh
case $1 in
env) echo `+version+`; echo "`+dir+`";;
list) echo one two;;
build) echo built >> "`+dir+`/builds"; echo one >&2; `+line+`
  while [ "$1" != -o ]; do shift; done; printf '\0asm' > "$2";;
esac
`), 0o755))
	t.Setenv("PATH", dir+":/usr/bin:/bin")
	return func() int {
		log, _ := os.ReadFile(filepath.Join(dir, "builds"))
		return bytes.Count(log, []byte("\n"))
	}
}

func TestManyWhoAskShareOneBuild(t *testing.T) {
	builds, cache := fakeGo(t, "go1.99.0", "sleep 0.1"), Cache(t.TempDir())
	var asking sync.WaitGroup
	for range 4 {
		asking.Go(func() {
			if client, err := cache.Build(t.Context(), ignore); err != nil || client.ClientBytes != 4 {
				t.Errorf("got %v, %v", client, err)
			}
		})
	}
	asking.Wait()
	if builds() != 1 {
		t.Fatalf("%d builds", builds())
	}
	must(t, writeFile(filepath.Join(string(cache), SourceID()), cache.Find().Client+".gz", []byte("damaged")))
	if _, err := cache.Build(t.Context(), ignore); err != nil || builds() != 2 || cache.Find() == nil {
		t.Errorf("after damage to the cache: %d builds, %v", builds(), err)
	}
}

func TestTheCacheKeepsOnlyTheLatestClients(t *testing.T) {
	fakeGo(t, "go1.99.0", "")
	dir := t.TempDir()
	for i := range 20 {
		must(t, os.Mkdir(filepath.Join(dir, strings.Repeat(string(rune('a'+i)), len(SourceID()))), 0o755))
	}
	_, err := Cache(dir).Build(t.Context(), ignore)
	must(t, err)
	if left, _ := filepath.Glob(filepath.Join(dir, "?????*")); len(left) != keptClients || Cache(dir).Find() == nil {
		t.Errorf("the cache holds %q", left)
	}
}

func awaitStatus(t *testing.T, b *Builder, holds func(Status) bool) Status {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if _, status := b.Get(); holds(status) {
			return status
		} else if time.Now().After(deadline) {
			t.Fatalf("the status stays %+v", status)
		}
	}
}

func TestAFailedBuildSaysWhatToDo(t *testing.T) {
	for want, setUp := range map[string]func(*testing.T){
		"none on its PATH. Install Go 1.26": func(t *testing.T) { t.Setenv("PATH", t.TempDir()) },
		"go1.19.8, which is too old":        func(t *testing.T) { fakeGo(t, "go1.19.8", "") },
		"(exit status 1):\nno network":      func(t *testing.T) { fakeGo(t, "go1.99.0", "echo no network >&2; exit 1") },
	} {
		t.Run(want, func(t *testing.T) {
			setUp(t)
			b := NewBuilder(nil, Cache(t.TempDir()), slog.New(slog.DiscardHandler))
			defer b.Close()
			if got := awaitStatus(t, b, func(s Status) bool { return s.Problem != "" }).Problem; !strings.Contains(got, want) {
				t.Errorf("the problem is %q", got)
			}
		})
	}
}

func TestABuildShowsProgressAndEndsWithItsHost(t *testing.T) {
	fakeGo(t, "go1.99.0", "exec sleep 1000")
	cache := Cache(t.TempDir())
	b := NewBuilder(nil, cache, slog.New(slog.DiscardHandler))
	awaitStatus(t, b, func(s Status) bool { return s.Progress > 0 })
	waiting, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := cache.Build(waiting, ignore); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second build did not wait for the first: %v", err)
	}
	b.Close()
	if cache.Find() != nil {
		t.Error("half a build was kept")
	}
}

func TestTheClientLacksTheServersLibraries(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("go is not on the PATH")
	}
	dir := t.TempDir()
	must(t, writeSource(dir))
	imports, err := compiler{dir, []string{"GOWORK=off"}}.output(t.Context(), "list", "-deps", mainPackage)
	if err != nil {
		t.Fatalf("%v\nIf the client needs another package, add it to source.go.", err)
	}
	heavy := []string{
		"crypto/tls", "crypto/x509", "net/http", "database/sql", "text/template", "archive/zip", "github.com/golang-jwt", "github.com/MicahParks",
		"github.com/BurntSushi", "github.com/gobwas", "github.com/panjf2000", "github.com/prometheus", "github.com/xuri", "github.com/google/go-dap",
		"golang.org/x/text/encoding/htmlindex", "vendor/golang.org/x/net", "github.com/gamehost/gamehost/scripting/internal/spec",
	}
	for pkg := range strings.FieldsSeq(imports) {
		for _, name := range heavy {
			if strings.HasPrefix(pkg, name) {
				t.Errorf("every player would download %s; tag the file that brings it in with //go:build !js", pkg)
			}
		}
	}
}

// BenchmarkDownload builds the real client, and reports its size. The target is 6 MB, gzipped.
func BenchmarkDownload(b *testing.B) {
	var client *Client
	for b.Loop() {
		var err error
		client, err = Cache(b.TempDir()).Build(b.Context(), ignore)
		must(b, err)
	}
	b.ReportMetric(float64(client.ClientBytes)/1e6, "MB")
	b.ReportMetric(float64(len(client.Gzipped))/1e6, "MB-gzipped")
	if len(client.Gzipped) > 6e6 {
		b.Errorf("the download is %d bytes, over the target of 6 MB", len(client.Gzipped))
	}
}
