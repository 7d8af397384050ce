package wasm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Cache is a folder of built clients, one for each SourceID. The empty Cache is the user's own.
type Cache string

// keptClients bounds the cache, at about 5 MB each.
const keptClients = 8

func (c Cache) dir() (string, error) {
	if c != "" {
		return string(c), nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "gamehost", "client"), err
}

// Find returns this program's client, or nil if it has not been built or is damaged.
func (c Cache) Find() *Client {
	dir, err := c.dir()
	if err != nil {
		return nil
	}
	own := filepath.Join(dir, SourceID())
	client, err := Load(os.DirFS(own))
	if err != nil {
		return nil
	}
	_ = os.Chtimes(own, time.Time{}, time.Now()) // it only decides what is pruned first
	return client
}

// Build returns this program's client, and compiles it if no process has yet.
func (c Cache) Build(ctx context.Context, progress Progress) (*Client, error) {
	if client := c.Find(); client != nil {
		return client, nil
	}
	dir, err := c.dir()
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return nil, fmt.Errorf("there is no folder to build the browser client in (%w). Set HOME to one that can be written. %s", err, withoutGo)
	}
	unlock, err := lock(ctx, filepath.Join(dir, "lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if client := c.Find(); client != nil {
		return client, nil
	}
	// A process that was killed may have left either folder half-written.
	own, work := filepath.Join(dir, SourceID()), filepath.Join(dir, "work")
	if err := errors.Join(os.RemoveAll(own), os.RemoveAll(work)); err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	client, err := compileEmbedded(ctx, work, progress)
	if err != nil {
		return nil, err
	}
	prune(dir)
	index, _ := json.Marshal(client.Files) // strings and a number
	return client, errors.Join(
		writeFile(own, client.Client+".gz", client.Gzipped), writeFile(own, client.Runtime, client.RuntimeScript), writeFile(own, IndexName, index))
}

// lock waits for other processes. The system frees the lock of one that dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	type result struct {
		unlock func()
		err    error
	}
	locked := make(chan result)
	go func() {
		unlock, err := lockedfile.MutexAt(path).Lock()
		select {
		case locked <- result{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case r := <-locked:
		return r.unlock, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// prune makes room for one more client. What cannot be removed stays until the next time.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	var clients []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && len(info.Name()) == len(SourceID()) {
			clients = append(clients, info)
		}
	}
	slices.SortFunc(clients, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range clients[min(len(clients), keptClients-1):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}
