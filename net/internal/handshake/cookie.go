package handshake

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// A cookie is good in the period of its making and in the next.
const cookiePeriod = 10 * time.Second

// Cookies lets a server check that a client receives at its address, and keep nothing meanwhile.
type Cookies struct{ secret [32]byte }

// NewCookies picks a random secret.
func NewCookies() *Cookies {
	var c Cookies
	_, _ = rand.Read(c.secret[:]) // never fails
	return &c
}

// Check reports whether the request has a good cookie, and returns the one to send if not.
func (c *Cookies) Check(now time.Duration, from netip.AddrPort, request wire.Connect) (fresh []byte, ok bool) {
	period := uint64(now / cookiePeriod)
	fresh = c.sign(period, from, request.Key)
	return fresh, hmac.Equal(request.Cookie[:], fresh) || hmac.Equal(request.Cookie[:], c.sign(period-1, from, request.Key))
}

func (c *Cookies) sign(period uint64, from netip.AddrPort, key [32]byte) []byte {
	ip := from.Addr().As16()
	input := binary.BigEndian.AppendUint64(make([]byte, 0, 64), period)
	input = binary.BigEndian.AppendUint16(append(input, ip[:]...), from.Port())
	mac := hmac.New(sha256.New, c.secret[:])
	mac.Write(append(input, key[:]...))
	return mac.Sum(nil)[:wire.CookieSize]
}
