package host_test

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for timeouts, so more of them run at once than there are cores. -parallel overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(4*runtime.GOMAXPROCS(0)))
	m.Run()
}
