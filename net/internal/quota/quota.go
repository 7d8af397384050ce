// Package quota counts connections, in total and for each address.
package quota

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"
)

const (
	defaultTotal      = 4096
	defaultPerAddress = 64
	ipv6SiteBits      = 64
)

// Quota is safe for concurrent use.
type Quota struct {
	total, perAddress int
	exemptLoopback    bool

	mu     sync.Mutex
	count  int
	bySite map[netip.Addr]int
}

// New returns a quota of scale times the limits. A limit of 0 takes its default; the default
// for each address spares loopback, where load tests and local proxies live.
func New(total, perAddress, scale int) *Quota {
	q := &Quota{total: total, perAddress: perAddress, bySite: map[netip.Addr]int{}}
	if total <= 0 {
		q.total = defaultTotal
	}
	if perAddress <= 0 {
		q.perAddress, q.exemptLoopback = defaultPerAddress, true
	}
	q.total, q.perAddress = max(q.total, q.total*scale), max(q.perAddress, q.perAddress*scale)
	return q
}

// Total is the limit on all connections.
func (q *Quota) Total() int { return q.total }

// Take counts a connection, or says why there is no room for it, in words for the client.
func (q *Quota) Take(addr netip.Addr) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.count >= q.total {
		return errors.New("the server is full")
	}
	if q.bySite[site(addr)] >= q.perAddress && !(q.exemptLoopback && addr.IsLoopback()) {
		return fmt.Errorf("too many connections from your address (the limit is %d)", q.perAddress)
	}
	q.count++
	q.bySite[site(addr)]++
	return nil
}

// Release undoes a Take.
func (q *Quota) Release(addr netip.Addr) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.count--
	key := site(addr)
	if q.bySite[key]--; q.bySite[key] == 0 {
		delete(q.bySite, key)
	}
}

// site is what an address is counted by: an IPv6 subscriber has a whole /64.
func site(addr netip.Addr) netip.Addr {
	if addr = addr.Unmap(); addr.Is6() {
		return netip.PrefixFrom(addr, ipv6SiteBits).Masked().Addr()
	}
	return addr
}
