package prediction

import (
	"encoding/base64"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	setByEngine = "the engine sets it"
	// CorrectedRPC is the name of the RPC that Timeline.ReceiveCorrections answers.
	CorrectedRPC = "ServerCorrected"
)

// AckProperty declares a property that carries a part of the server's state to the client that predicts.
// It is exact, so that a replay is too.
func AckProperty(name string, kind schema.Kind) schema.Property {
	return schema.Property{Name: name, Type: &schema.Type{Kind: kind}, Replicate: schema.AutonomousOnly, ReadOnly: setByEngine}
}

// Properties returns what the class of a Mover must declare.
func Properties() []schema.Property {
	packed := AckProperty("AckedState", schema.KindString)
	packed.Type.MaxLength = base64.RawStdEncoding.EncodedLen(maxPackedBytes)
	return []schema.Property{
		AckProperty("AckedMove", schema.KindInt),
		AckProperty("AckedLocation", schema.KindVector),
		AckProperty("AckedRotation", schema.KindRotator),
		AckProperty("AckedHeld", schema.KindBool),
		AckProperty("AckedBase", schema.KindRef),
		AckProperty("AckedBaseLocation", schema.KindVector),
		AckProperty("AckedBaseYaw", schema.KindFloat),
		packed,
		{Name: "Corrections", Type: &schema.Type{Kind: schema.KindInt}, ReadOnly: setByEngine},
		{Name: "LastCorrected", Type: &schema.Type{Kind: schema.KindString}, ReadOnly: setByEngine},
	}
}

// RPCs returns what the class of a Mover must declare, given the type of one of its commands.
func RPCs(command *schema.Type) []schema.RPC {
	number := &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: 1 << 40}}
	return []schema.RPC{
		// It takes the number of the first command, and the commands.
		{Name: "ServerMove", Kind: schema.ServerRPC, Unreliable: true, Rate: 500, Params: []*schema.Type{
			number, {Kind: schema.KindList, Of: command, MaxLength: CommandsPerCall},
		}},
		// It takes how many corrections there have been since the last call, and what differed in the latest.
		{Name: CorrectedRPC, Kind: schema.ServerRPC, Rate: 4 / reportInterval, Params: []*schema.Type{
			{Kind: schema.KindInt, Range: &schema.Range{Max: maxReported}}, {Kind: schema.KindString},
		}},
	}
}

// Slots is where one class keeps those members.
type Slots struct {
	number, location, rotation, held, packed *schema.Property
	base, baseLocation, baseYaw              *schema.Property
	corrections, lastCorrected               *schema.Property
	move, corrected                          *schema.RPC
}

// SlotsOf finds the members in a class that declares Properties and RPCs.
func SlotsOf(class *engine.Class) *Slots {
	layout := class.Layout()
	slot := layout.Property
	return &Slots{
		number: slot("AckedMove"), location: slot("AckedLocation"), rotation: slot("AckedRotation"),
		held: slot("AckedHeld"), packed: slot("AckedState"),
		base: slot("AckedBase"), baseLocation: slot("AckedBaseLocation"), baseYaw: slot("AckedBaseYaw"),
		corrections: slot("Corrections"), lastCorrected: slot("LastCorrected"),
		move: layout.RPC("ServerMove"), corrected: layout.RPC(CorrectedRPC),
	}
}
