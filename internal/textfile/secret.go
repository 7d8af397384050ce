package textfile

import (
	"errors"
	"os"
)

// WriteSecret makes a file that only its owner may read. It never replaces one.
func WriteSecret(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
