package textfile

import (
	"errors"
	"os"
	"strings"
)

// DecodeSecret is Decode for a credential or a key. No parser would notice the zero bytes of UTF-16 that
// has no byte order mark: they would make it another secret, and so another player with another save.
// Only the start is checked, since a key of random bytes may have a zero further on.
func DecodeSecret(raw []byte) (string, error) {
	text, err := Decode(raw)
	if strings.Contains(text[:min(2, len(text))], "\x00") {
		return "", errors.New("the file has a zero byte at its start; save it as UTF-8")
	}
	return text, err
}

// WriteSecret makes a file that only its owner may read. It never replaces one.
func WriteSecret(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
