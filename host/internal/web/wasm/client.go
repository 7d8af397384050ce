// Package wasm makes the browser client: it compiles host/webclient with the user's Go, and keeps the result.
package wasm

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Client is a compiled client.
type Client struct {
	Files
	// Gzipped is the .wasm, and RuntimeScript is the wasm_exec.js of the Go that compiled it.
	Gzipped, RuntimeScript []byte
}

// Files is the part of a site.json that describes the client. The paths hold hashes of the contents.
type Files struct {
	Client      string
	ClientBytes int
	Runtime     string
	// Source is the SourceID of the gamehost that made the client.
	Source string
}

// IndexName is the file that names a client's other files, in a site and in the cache.
const IndexName = "site.json"

func shortHash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:10])
}

func newClient(program, runtimeScript []byte) *Client {
	var gzipped bytes.Buffer
	// A write to memory cannot fail.
	compressor, _ := gzip.NewWriterLevel(&gzipped, gzip.BestCompression) // only a bad level fails
	_, _ = compressor.Write(program)
	_ = compressor.Close()
	return &Client{
		Files: Files{
			Client: "client/" + shortHash(program) + ".wasm", ClientBytes: len(program),
			Runtime: "client/" + shortHash(runtimeScript) + ".js", Source: SourceID(),
		},
		Gzipped: gzipped.Bytes(), RuntimeScript: runtimeScript,
	}
}

// WriteProgram writes the .wasm, uncompressed.
func (c *Client) WriteProgram(to io.Writer) error {
	program, err := gzip.NewReader(bytes.NewReader(c.Gzipped))
	if err == nil {
		_, err = io.Copy(to, program)
	}
	return err
}

// Load reads the client of an exported site, and checks it against its hashes.
func Load(site fs.FS) (*Client, error) {
	index, err := fs.ReadFile(site, IndexName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("it has no %s; name a folder that `gamehost export` wrote", IndexName)
	} else if err != nil {
		return nil, err
	}
	c := &Client{}
	if err := json.Unmarshal(index, &c.Files); err != nil || c.Client == "" {
		return nil, fmt.Errorf("its %s names no client; export it again", IndexName)
	}
	if c.Gzipped, err = fs.ReadFile(site, c.Client+".gz"); err != nil {
		return nil, err
	}
	if c.RuntimeScript, err = fs.ReadFile(site, c.Runtime); err != nil {
		return nil, err
	}
	sum := sha256.New()
	if c.WriteProgram(sum) != nil || c.Client != "client/"+hex.EncodeToString(sum.Sum(nil)[:10])+".wasm" {
		return nil, fmt.Errorf("%s.gz is damaged; export it again", c.Client)
	}
	if c.Runtime != "client/"+shortHash(c.RuntimeScript)+".js" {
		return nil, fmt.Errorf("%s is damaged; export it again", c.Runtime)
	}
	return c, nil
}
