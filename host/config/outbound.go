package config

import (
	"strings"
	"time"

	"github.com/gamehost/gamehost/internal/outbound"
)

// Outbound is the [outbound] table: what the scripts' Http.Request may do.
type Outbound struct {
	// Allow has the origins that requests may go to, in lower case, as scheme://host[:port] without the scheme's usual port.
	Allow []string
	// Timeout is for a whole request, with its redirects.
	Timeout time.Duration
	// MaxSize is the most bytes in the body of a request or of a reply.
	MaxSize int
	// RequestsPerSecond is for each room; 0 is no limit.
	RequestsPerSecond int
	// Secrets has the variables GAMEHOST_SECRET_NAME, by NAME.
	Secrets map[string]Secret
}

// Secret is a value that scripts can send and cannot read. It never prints.
type Secret string

func (Secret) String() string { return "(secret)" }

// GoString hides it from %#v.
func (s Secret) GoString() string { return s.String() }

// MarshalText keeps it out of JSON logs.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// takeSecrets moves the secrets out of the variables.
func (o *Outbound) takeSecrets(variables map[string]string) {
	for variable, value := range variables {
		if name, isSecret := strings.CutPrefix(variable, outbound.SecretPrefix); isSecret {
			if o.Secrets == nil {
				o.Secrets = map[string]Secret{}
			}
			o.Secrets[name] = Secret(value)
			delete(variables, variable)
		}
	}
}

func httpOrigin(value any) (string, error) {
	s, err := origin(value)
	if err != nil || !strings.HasPrefix(s, "https://") && !strings.HasPrefix(s, "http://") {
		return "", mismatch(`https:// or http:// and a host, with no path and no *, such as "https://api.example.com"`, value)
	}
	return s, nil
}
