package host

import (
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

	mutex   sync.Mutex
	version string
	pair    *tls.Certificate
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
	if err := c.refresh(); err != nil {
		c.log.Warn("the old certificate stays in use: "+err.Error(), "category", "net")
	}
	return c.pair, nil
}

func (c *certificate) refresh() error {
	version := fileVersion(c.files.Certificate) + " " + fileVersion(c.files.Key)
	if version == c.version {
		return nil
	}
	c.version = version
	pair, err := tls.LoadX509KeyPair(c.files.Certificate, c.files.Key)
	if err != nil {
		return fmt.Errorf("tls.certificate %s with tls.key %s: %w", c.files.Certificate, c.files.Key, err)
	}
	c.pair = &pair
	return nil
}

func fileVersion(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}
