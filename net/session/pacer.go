package session

import (
	"math"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// Congestion control sets a rate, not a window: a room sends once a frame, and a window
// that halves on each loss would starve a player whose Wi-Fi loses packets at any rate.
const (
	initialRate = 512 << 10
	lossFloor   = 128 << 10 // loss alone never takes the rate below this
	minRate     = 32 << 10  // nothing does

	burstTime = 50 * time.Millisecond
	minBurst  = 32 << 10

	minReviewPeriod = 100 * time.Millisecond
	minLossSample   = 32 // packets
	lossMargin      = 0.05
	maxRandomLoss   = 0.3
	queueMargin     = 80 * time.Millisecond
	minSilence      = time.Second

	startupGrowth = 2.0
	growth        = 1.15
	backOff       = 0.75
)

// pacer is a bucket of bytes that fills at a rate which follows the path.
type pacer struct {
	rate, maxRate float64
	tokens        float64
	filledAt      time.Duration
	backedOff     bool

	baseRTT    time.Duration // the path without a queue
	randomLoss float64       // the loss that remains at a low rate

	period      pacerPeriod
	acked, lost int // packets, since loss was last judged
	// Packets from before a back-off say nothing about the new rate.
	calmUntil time.Duration
}

type pacerPeriod struct {
	start            time.Duration
	sentBytes        int
	ackedBytes       int
	minRTT           time.Duration
	sampled, limited bool
}

func newPacer(maxRate int) pacer {
	p := pacer{rate: float64(min(initialRate, maxRate)), maxRate: float64(maxRate), baseRTT: math.MaxInt64}
	p.tokens = p.burst()
	return p
}

func (p *pacer) burst() float64 {
	return max(p.rate*burstTime.Seconds(), min(minBurst, p.rate/8), wire.MaxDatagram)
}

func (p *pacer) refill(now time.Duration) {
	earned := p.rate * (now - p.filledAt).Seconds()
	p.tokens = min(p.tokens+earned, max(p.tokens, earned, p.burst()))
	p.filledAt = now
}

func (p *pacer) allowance() int { return max(0, int(p.tokens)) }

func (p *pacer) spend(size int) {
	p.tokens -= float64(size)
	p.period.sentBytes += size
	p.period.limited = p.period.limited || p.tokens < 2*wire.MaxDatagram
}

func (p *pacer) noteRoundTrip(sample time.Duration) {
	if !p.period.sampled || sample < p.period.minRTT {
		p.period.minRTT, p.period.sampled = sample, true
	}
	p.baseRTT = min(p.baseRTT, sample)
}

func (p *pacer) noteAcked(packet *sentPacket) {
	p.period.ackedBytes += int(packet.size)
	p.acked++
	if packet.state == packetLost && p.lost > 0 {
		p.lost--
	}
}

func (p *pacer) noteLost() { p.lost++ }

// review adjusts the rate, about once a round trip.
func (p *pacer) review(now time.Duration, sent *sentPackets) {
	period := p.period
	elapsed := now - period.start
	if elapsed < max(minReviewPeriod, sent.rtt.smoothed) {
		return
	}
	p.period = pacerPeriod{start: now}
	if now < p.calmUntil {
		p.acked, p.lost = 0, 0
		return
	}
	sendRate := float64(period.sentBytes) / elapsed.Seconds()
	queueing := period.sampled && period.minRTT-p.baseRTT > queueMargin+sent.rtt.variation
	if queueing && sendRate <= 1.25*minRate {
		p.baseRTT, queueing = period.minRTT, false // too little was sent to have caused it
	}
	lossy, judged := p.judgeLoss(sendRate)
	before := p.rate
	switch {
	case sent.waiting && now-sent.waitingSince > max(minSilence, 3*sent.rtt.timeout()):
		p.rate = max(p.rate/2, minRate)
	case queueing:
		delivered := float64(period.ackedBytes) / elapsed.Seconds()
		p.rate = max(backOff*min(p.rate, max(delivered, sendRate/2)), minRate)
	case lossy && p.rate > lossFloor:
		p.rate = max(backOff*min(p.rate, sendRate), lossFloor)
	case period.ackedBytes == 0: // no news, so no growth
	case p.rate < lossFloor:
		p.rate = min(p.rate*growth, lossFloor)
	case !period.limited || lossy || !judged:
	case p.backedOff:
		p.rate *= growth
	default:
		p.rate *= startupGrowth
	}
	p.rate = min(p.rate, p.maxRate)
	if p.rate < before {
		p.backedOff, p.calmUntil = true, now+sent.rtt.overtakenTimeout()
		p.tokens = min(p.tokens, p.burst())
	}
}

// judgeLoss reports whether more was lost than the path loses anyway, once there are enough packets to tell.
func (p *pacer) judgeLoss(sendRate float64) (lossy, judged bool) {
	count := float64(p.acked + p.lost)
	if count < minLossSample {
		return false, false
	}
	loss := float64(p.lost) / count
	p.acked, p.lost = 0, 0
	if sendRate <= 1.25*lossFloor {
		p.randomLoss = min(p.randomLoss+(loss-p.randomLoss)/2, maxRandomLoss)
	}
	chance := 2 * math.Sqrt(p.randomLoss*(1-p.randomLoss)/count)
	return loss > p.randomLoss+lossMargin+chance, true
}
