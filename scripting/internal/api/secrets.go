package api

import (
	"fmt"
	"regexp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// secret is text with the names of secrets in it. Their values never enter a room, so nothing that shows one can leak them.
type secret struct{ parts outbound.Text }

// Parts lets package luajson write it.
func (s *secret) Parts() outbound.Text { return s.parts }

// Key implements machine.Keyed.
func (s *secret) Key() string { return s.parts.String() }

// Measure counts its text towards the room's memory.
func (s *secret) Measure(w *lua51.Walk) {
	for _, part := range s.parts {
		w.Add(partBytes)
		w.ReachString(part.Text)
	}
}

const (
	maxSecretParts = 256
	partBytes      = 40
)

var (
	secretKind   = bind.NewKind[*secret]("Secret")
	secretName   = regexp.MustCompile(`^\w{1,100}$`)
	textOrSecret = bind.NewType("string|Secret", func(_ bind.Call, value lua.LValue) (outbound.Text, error) {
		if text, isString := value.(lua.LString); isString {
			return outbound.Plain(string(text)), nil
		}
		if s, isSecret := secretKind.Open(value); isSecret {
			return s.parts, nil
		}
		return nil, bind.Expected("a string or a Secret", value)
	}, nil)
)

func declareSecrets(t *bind.Topic) {
	t.Function("Secret", "Stands for the server's variable `GAMEHOST_SECRET_NAME`, which `Http.Request` can send and no script can read.",
		bind.TryFn1(bind.String.Named("name"), secretKind.Type, func(_ bind.Call, name string) (*secret, error) {
			if !secretName.MatchString(name) {
				return nil, fmt.Errorf(`a secret's name has letters, digits and _, as in Secret("backend") for %s; got %s`,
					outbound.SecretVariable("backend"), machine.Describe(lua.LString(name)))
			}
			return &secret{outbound.Text{{Secret: name}}}, nil
		})).Example(`local authorization = "Bearer " .. Secret("backend")`)
	value := secretKind.In(t, "A secret, or text that was joined to one.")
	value.Concat("Joins it to a string, a number or another Secret, on either side.", "string|number|Secret", joinSecret)
	value.Operator("tostring", "Has `[secret NAME]` in the place of each secret.", bind.Fn0(bind.String, (*secret).Key))
}

func joinSecret(c bind.Call, left, right lua.LValue) (*secret, error) {
	var parts outbound.Text
	for _, operand := range []lua.LValue{left, right} {
		if n, isNumber := operand.(lua.LNumber); isNumber {
			operand = lua.LString(lua51.FormatNumber(float64(n)))
		}
		more, err := textOrSecret.Read(c, operand)
		if err != nil {
			return nil, fmt.Errorf("attempt to concatenate %s with a Secret", machine.Describe(operand))
		}
		parts = slices.Concat(parts, more)
	}
	if size, limit := parts.Size(), c.VM.Limits().StringBytes; len(parts) > maxSecretParts || size > limit {
		return nil, fmt.Errorf("a Secret may be joined from up to %d parts, and %d bytes", maxSecretParts, limit)
	}
	c.VM.Allocate(len(parts) * partBytes)
	return &secret{parts}, nil
}
