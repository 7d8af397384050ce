package prediction

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Only a client knows that it was corrected. It tells the server, for the dashboard, this often in seconds.
const (
	reportInterval = 0.5
	maxReported    = 1000
)

// report is what the server has not been told yet.
type report struct {
	count int
	dueAt float64
}

// countCorrection takes the name of the property that differed, or "" if none did.
func (c *client) countCorrection(property string) {
	if property != "" {
		c.report.count++
		c.addCorrections(1, property)
	}
}

func (t *Timeline) addCorrections(count int, property string) {
	t.component.Store(t.slots.corrections, t.component.Read(t.slots.corrections).Int()+count)
	t.component.Store(t.slots.lastCorrected, property)
}

func (c *client) reportCorrections() {
	now := c.component.Engine().Time()
	if c.report.count > 0 && now >= c.report.dueAt {
		c.call(c.slots.corrected, schema.Int(min(c.report.count, maxReported)), c.component.Read(c.slots.lastCorrected))
		c.report = report{dueAt: now + reportInterval}
	}
}

// ReceiveCorrections takes the arguments of CorrectedRPC. A name that is not part of the state is ignored.
func (t *Timeline) ReceiveCorrections(args []any) {
	if len(args) != 2 || t.world == nil {
		return
	}
	t.followReload()
	name := engine.ValueOf(args[1]).Text()
	isField := slices.ContainsFunc(t.fields, func(f Field) bool { return f.Name == name })
	if isField || name == engine.ActorLocation.Name || name == engine.ActorRotation.Name {
		t.addCorrections(engine.ValueOf(args[0]).Int(), name)
	}
}
