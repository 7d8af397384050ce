package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/net/replication"
)

// textOfRecording returns all that a recording holds, decompressed.
func textOfRecording(t *testing.T, path string) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := recording.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for frame, err := reader.Next(); err == nil; frame, err = reader.Next() {
		for _, entry := range frame.Entries {
			fmt.Fprintf(&text, "%s %s", entry.Kind, entry.Value)
		}
		for _, code := range frame.Code {
			fmt.Fprintf(&text, "%s", code.PatchFrom(nil))
		}
	}
	return text.String() + fmt.Sprint(reader.Header)
}

func TestARecordingHoldsNoCredentialOrToken(t *testing.T) {
	t.Parallel()
	key := strings.Repeat("k", 32)
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "user-7", "aud": "game", "exp": time.Now().Add(time.Hour).Unix()}).
		SignedString([]byte(key))
	if err != nil {
		t.Fatal(err)
	}
	for credential, settings := range map[string]string{"a long secret": "", signed: `jwt = { key = "jwt.key", algorithm = "HS256", audience = "game" }`} {
		s := serve(t, map[string]string{"gamehost.toml": "record = 'matches'\n" + settings, "jwt.key": key}, host.Options{})
		ann, conn := s.connect(s.Addresses().UDP, replication.Request{Name: "Ann", Credential: credential}, nil)
		id := s.await(`id of Ann is (\S+)\.`)[1]
		conn.Abandon()
		s.connect(s.Addresses().UDP, replication.Request{Token: ann.Driver().Token(), Credential: credential}, nil)
		s.await("a player resumed")
		s.stop()

		files, _ := filepath.Glob(filepath.Join(s.root, "matches", "*.rec"))
		if len(files) != 1 {
			t.Fatalf("the recordings are %q", files)
		}
		text := textOfRecording(t, files[0])
		_, token, _ := strings.Cut(ann.Driver().Token(), ".")
		for part, wanted := range map[string]bool{id: true, "resume": true, "Mode:PreLogin": true, credential: false, token: false, key: false} {
			if strings.Contains(text, part) != wanted {
				t.Errorf("it is %t that the recording holds %q", !wanted, part)
			}
		}
		var options host.Options
		replayed := newRunning(t, &options)
		if err := host.Replay(t.Context(), host.ReplayRequest{File: files[0]}, options); err != nil {
			t.Fatal(err)
		}
		replayed.await("(?s)id of Ann is " + id + ".*logout\tAnn")
	}
}

func TestProductionRecordsNothingUnasked(t *testing.T) {
	t.Parallel()
	s := serve(t, nil, host.Options{})
	s.stop()
	if _, err := os.Stat(filepath.Join(s.root, ".gamehost")); err == nil || strings.Contains(s.String(), "recorded") {
		t.Errorf("it made the folder, or logged:\n%s", s)
	}
}
