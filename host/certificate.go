package host

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/gamehost/gamehost/host/config"
)

// certificate serves the pair that its files hold now, so a renewal needs no restart.
type certificate struct {
	files config.TLS
	log   *slog.Logger

	mutex sync.Mutex
	pair  *tls.Certificate
	// chain and key are the bytes that pair was made from.
	chain, key []byte
	// lastProblem keeps one failure from being logged at every connection.
	lastProblem string
}

// loadTLS returns nil if the settings name no certificate.
func loadTLS(files config.TLS, log *slog.Logger) (*tls.Config, error) {
	if files == (config.TLS{}) {
		return nil, nil
	}
	if files.Certificate == "" || files.Key == "" {
		return nil, errors.New("[tls] needs both certificate and key")
	}
	c := &certificate{files: files, log: log}
	if err := c.refresh(); err != nil {
		return nil, err
	}
	// HTTP/2 is left out, since a WebSocket takes over the whole connection.
	return &tls.Config{GetCertificate: c.current, MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}}, nil
}

func (c *certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	problem := ""
	if err := c.refresh(); err != nil {
		problem = err.Error()
	}
	if problem != "" && problem != c.lastProblem {
		c.log.Warn("the old certificate stays in use: "+problem, "category", "net")
	}
	c.lastProblem = problem
	return c.pair, nil
}

// refresh compares the bytes, since a chown or a copy can leave a file's time and size as they were.
func (c *certificate) refresh() error {
	chain, chainErr := os.ReadFile(c.files.Certificate)
	key, keyErr := os.ReadFile(c.files.Key)
	err := cmp.Or(chainErr, keyErr)
	if err == nil && c.pair != nil && bytes.Equal(chain, c.chain) && bytes.Equal(key, c.key) {
		return nil
	}
	var pair tls.Certificate
	if err == nil {
		pair, err = tls.X509KeyPair(chain, key)
	}
	if err != nil {
		return fmt.Errorf("tls.certificate %s with tls.key %s: %w", c.files.Certificate, c.files.Key, err)
	}
	c.pair, c.chain, c.key = &pair, chain, key
	return nil
}
