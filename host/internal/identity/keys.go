package identity

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/textfile"
)

const minRSABits = 2048

// keyFile is jwt.key. Its keys have no ids, so each is tried, whatever a token's kid says.
type keyFile struct {
	settings config.JWT
	log      *slog.Logger
	keys     atomic.Pointer[jwt.VerificationKeySet]
}

func openKeyFile(settings config.JWT, log *slog.Logger) (*keyFile, error) {
	f := &keyFile{settings: settings, log: log}
	return f, f.read()
}

func (f *keyFile) read() error {
	keys, err := readKeys(f.settings.Key, f.settings.Algorithm)
	if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(f.settings.Algorithm, "HS") { // the value may be the secret
		return errors.New("jwt.key names no file; it takes the path of a file that holds the secret")
	} else if err != nil {
		return fmt.Errorf("jwt.key %s: %w", f.settings.Key, err)
	}
	f.keys.Store(&jwt.VerificationKeySet{Keys: keys})
	return nil
}

func (f *keyFile) find(context.Context, *jwt.Token) (any, error) { return *f.keys.Load(), nil }

func (f *keyFile) reload() {
	if err := f.read(); err != nil {
		f.log.Error("the old keys stay in use: " + err.Error())
	}
}

func (*keyFile) run(context.Context) {}

// readKeys returns every key in a file, so that an old and a new one can overlap.
func readKeys(path, algorithm string) ([]jwt.VerificationKey, error) {
	raw, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err
	}
	text, err := textfile.DecodeSecret(raw)
	if err != nil {
		return nil, err
	}
	method := jwt.GetSigningMethod(algorithm)
	if hmac, ok := method.(*jwt.SigningMethodHMAC); ok {
		return secrets(text, hmac)
	}
	var keys []jwt.VerificationKey
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		key, err := publicKey(block)
		if err != nil {
			return nil, err
		}
		if !suits(key, method) {
			return nil, fmt.Errorf("key %d is not one for %s; RS and PS need RSA of at least %d bits, ES the curve of that size, and EdDSA Ed25519",
				len(keys)+1, algorithm, minRSABits)
		}
		keys = append(keys, key)
	}
	if keys == nil {
		return nil, fmt.Errorf(`%s needs a public key in PEM, which starts "-----BEGIN PUBLIC KEY-----"`, algorithm)
	}
	return keys, nil
}

func secrets(text string, method *jwt.SigningMethodHMAC) (keys []jwt.VerificationKey, err error) {
	if strings.Contains(text, "-----BEGIN") { // anyone could sign with a public key that is taken for a secret
		return nil, fmt.Errorf("it holds a PEM key, and %s takes a shared secret; set jwt.algorithm to that key's", method.Name)
	}
	for line := range bytes.Lines([]byte(strings.TrimSpace(text) + "\n")) {
		secret := bytes.TrimSpace(line)
		if len(secret) < method.Hash.Size() {
			return nil, fmt.Errorf("%s needs a secret of at least %d bytes on each line, and one has %d", method.Name, method.Hash.Size(), len(secret))
		}
		keys = append(keys, secret)
	}
	return keys, nil
}

func publicKey(block *pem.Block) (any, error) {
	switch block.Type {
	case "PUBLIC KEY":
		return x509.ParsePKIXPublicKey(block.Bytes)
	case "RSA PUBLIC KEY":
		return x509.ParsePKCS1PublicKey(block.Bytes)
	case "CERTIFICATE":
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		return certificate.PublicKey, nil
	}
	return nil, fmt.Errorf("it holds a %.40q, and a server needs only the public key: openssl pkey -in FILE -pubout", block.Type)
}

func suits(key any, method jwt.SigningMethod) bool {
	switch method := method.(type) {
	case *jwt.SigningMethodRSA, *jwt.SigningMethodRSAPSS:
		key, ok := key.(*rsa.PublicKey)
		return ok && key.N.BitLen() >= minRSABits
	case *jwt.SigningMethodECDSA:
		key, ok := key.(*ecdsa.PublicKey)
		return ok && key.Params().BitSize == method.CurveBits
	case *jwt.SigningMethodEd25519:
		_, ok := key.(ed25519.PublicKey)
		return ok
	}
	return false
}
