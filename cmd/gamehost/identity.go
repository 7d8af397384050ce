package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

// readCredentials returns a file's secrets or tokens, one for each client. It makes a missing file, with new secrets.
func readCredentials(path string, count int) ([]string, error) {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return writeSecrets(path, count)
	} else if err != nil {
		return nil, err
	}
	text, err := textfile.DecodeSecret(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	credentials := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(credentials) < count {
		return nil, fmt.Errorf("%s needs a line for each client: it has %d, for %d", path, len(credentials), count)
	}
	for i := range credentials {
		credentials[i] = strings.TrimSpace(credentials[i])
	}
	return credentials, nil
}

func writeSecrets(path string, count int) ([]string, error) {
	secrets := make([]string, count)
	for i := range secrets {
		secrets[i] = rand.Text()
	}
	return secrets, textfile.WriteSecret(path, strings.Join(secrets, "\n")+"\n")
}
