// Package ratelimit limits a rate on a clock that is passed in, such as a room's.
package ratelimit

// Bucket is a token bucket.
type Bucket struct {
	perSecond, burst float64
	// tokens is what the bucket held at the time updated.
	tokens, updated float64
}

// New returns a full bucket.
func New(perSecond, burst float64) Bucket {
	return Bucket{perSecond: perSecond, burst: burst, tokens: burst}
}

// Take reports whether one more event is allowed at a time, in seconds, and counts it if so.
func (b *Bucket) Take(now float64) bool {
	b.tokens = min(b.burst, b.tokens+(now-b.updated)*b.perSecond)
	b.updated = now
	if b.tokens < 1 {
		return false
	}
	b.tokens--
	return true
}
