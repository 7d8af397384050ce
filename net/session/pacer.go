package session

import (
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	burstTime = 50 * time.Millisecond
	minBurst  = 32 << 10
)

// pacer is a bucket of bytes that fills at the rate which congestion control sets.
type pacer struct {
	congestion
	tokens              float64
	filledAt, flushedAt time.Duration
	// Between a Flush and the next Receive, what the next frame is expected to bring.
	expected float64
}

func newPacer(maxRate int) pacer {
	p := pacer{congestion: newCongestion(maxRate)}
	p.tokens = p.burst()
	return p
}

func (p *pacer) burst() float64 {
	return max(p.rate*burstTime.Seconds(), min(minBurst, p.rate/8), wire.MaxDatagram)
}

// refill adds what has been earned. Promised bytes are already queued, and so not saved up.
func (p *pacer) refill(now time.Duration, promised int) {
	earned := p.rate * (now - p.filledAt).Seconds()
	p.tokens = min(p.tokens+earned, max(p.tokens, max(earned, p.burst())+float64(promised)))
	p.filledAt, p.expected = now, 0
}

func (p *pacer) endFrame(now time.Duration) {
	p.tokens = min(p.tokens, p.burst())
	p.expected = p.rate * min(now-p.flushedAt, burstTime).Seconds()
	p.flushedAt = now
}

func (p *pacer) allowance() int { return max(0, int(p.tokens+p.expected)) }

func (p *pacer) spend(size int) {
	p.tokens -= float64(size)
	// A sender that keeps to its Budget by cautious guesses never quite empties the bucket.
	p.noteSent(size, p.tokens < max(2*wire.MaxDatagram, p.rate*burstTime.Seconds()/3))
}
