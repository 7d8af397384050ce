package session

import (
	"math"
	"time"
)

// Congestion control sets a rate, not a window: a room sends once a frame, and a window that
// halves on each loss would starve a player whose Wi-Fi loses packets at any rate. The rate
// falls on three signs: a growing queue, more loss than the path has when idle, and silence.
const (
	initialRate = 512 << 10
	lossFloor   = 128 << 10 // loss alone never takes the rate below this
	minRate     = 32 << 10  // nothing does
	nearFloor   = 1.25

	minReviewPeriod = 100 * time.Millisecond
	minLossSample   = 32 // packets
	lossMargin      = 0.05
	maxRandomLoss   = 0.3
	queueMargin     = 80 * time.Millisecond
	drainCheck      = time.Second
	minSilence      = time.Second

	startupGrowth = 2.0
	growth        = 1.15
	backOff       = 0.75
)

type congestion struct {
	rate, maxRate float64
	backedOff     bool
	backedOffAt   time.Duration // packets from before say nothing about the new rate

	delivered          float64       // bytes a second, smoothed because acks come in clumps
	baseRTT            time.Duration // the path without a queue
	lastSample, jitter time.Duration
	drain              drain
	randomLoss         float64 // the loss that remains at a low rate

	period      period
	acked, lost int // packets, since loss was last judged
}

// period is what happened since the last review.
type period struct {
	start                 time.Duration
	sentBytes, ackedBytes int
	minRTT                time.Duration
	sampled, limited      bool
}

// drain watches a queue after a back-off, to learn whether it was ours.
type drain struct {
	active, measured bool
	rtt, at          time.Duration
}

func newCongestion(maxRate int) congestion {
	return congestion{rate: float64(min(initialRate, maxRate)), maxRate: float64(maxRate), baseRTT: math.MaxInt64}
}

func (g *congestion) noteSent(size int, limited bool) {
	g.period.sentBytes += size
	g.period.limited = g.period.limited || limited
}

func (g *congestion) noteRoundTrip(packet *sentPacket, sample time.Duration) {
	// From one sample to the next, so that a steadily growing queue does not pass for jitter.
	g.jitter += ((sample - g.lastSample).Abs() - g.jitter) / 16
	g.lastSample, g.baseRTT = sample, min(g.baseRTT, sample)
	if packet.sentAt >= g.backedOffAt && (!g.period.sampled || sample < g.period.minRTT) {
		g.period.minRTT, g.period.sampled = sample, true
	}
}

func (g *congestion) noteAcked(packet *sentPacket) {
	g.period.ackedBytes += int(packet.size)
	if packet.sentAt < g.backedOffAt {
		return
	}
	if g.acked++; packet.state == packetLost && g.lost > 0 {
		g.lost--
	}
}

func (g *congestion) noteLost(packet *sentPacket) {
	if packet.sentAt >= g.backedOffAt {
		g.lost++
	}
}

// review adjusts the rate, about once a round trip.
func (g *congestion) review(now time.Duration, sent *sentPackets) {
	past := g.period
	elapsed := now - past.start
	if elapsed < max(minReviewPeriod, min(g.baseRTT, sent.rtt.smoothed)) {
		return
	}
	g.period = period{start: now}
	sendRate := float64(past.sentBytes) / elapsed.Seconds()
	g.delivered += (float64(past.ackedBytes)/elapsed.Seconds() - g.delivered) / 4
	lossy, judged := g.judgeLoss(sendRate)
	switch {
	case sent.waiting && now-sent.waitingSince > max(minSilence, 3*sent.rtt.timeout()):
		g.lower(now, g.rate/2, minRate)
	case past.sampled && g.judgeQueue(now, past.minRTT, sendRate):
		g.lower(now, backOff*min(g.rate, g.delivered/(1-g.randomLoss)), minRate)
		g.drain = drain{active: true}
	case lossy && g.rate > lossFloor:
		g.lower(now, backOff*min(g.rate, sendRate), lossFloor)
	case !past.sampled || g.drain.active: // no good news, so no growth
	case g.rate < lossFloor:
		g.rate = min(g.rate*growth, lossFloor)
	case !past.limited || lossy || !judged:
	case g.backedOff:
		g.rate *= growth
	default:
		g.rate *= startupGrowth
	}
	g.rate = min(g.rate, g.maxRate)
}

func (g *congestion) lower(now time.Duration, rate, floor float64) {
	g.rate, g.backedOff, g.backedOffAt = max(rate, floor), true, now
	g.acked, g.lost = 0, 0
}

// judgeQueue reports whether the delay shows a queue that a lower rate could cure.
// Delay that it cannot cure, such as that of a longer route, becomes the new base.
func (g *congestion) judgeQueue(now, rtt time.Duration, sendRate float64) (growing bool) {
	margin, d := queueMargin+2*g.jitter, &g.drain
	switch {
	case rtt-g.baseRTT <= margin:
		*d = drain{}
	case !d.active && sendRate > nearFloor*minRate:
		return true
	case d.active && !d.measured:
		d.measured, d.rtt, d.at = true, rtt, now
	case d.active && now-d.at < drainCheck:
	case d.active && rtt < d.rtt-queueMargin:
		d.rtt, d.at = rtt, now
	case d.active && rtt > d.rtt+margin && sendRate > nearFloor*minRate:
		return true
	default:
		g.baseRTT, *d = rtt, drain{}
	}
	return false
}

// judgeLoss reports whether more was lost than the path loses anyway, once there are enough packets to tell.
func (g *congestion) judgeLoss(sendRate float64) (lossy, judged bool) {
	count := float64(g.acked + g.lost)
	if count < minLossSample {
		return false, false
	}
	loss := float64(g.lost) / count
	g.acked, g.lost = 0, 0
	if sendRate <= nearFloor*lossFloor {
		g.randomLoss = min(g.randomLoss+(loss-g.randomLoss)/2, maxRandomLoss)
	}
	chance := 2 * math.Sqrt(g.randomLoss*(1-g.randomLoss)/count)
	return loss > g.randomLoss+lossMargin+chance, true
}
