package codec

import (
	"math"
	"math/bits"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Pose is a location in centimetres, then pitch, yaw and roll in tenths of a degree.
type Pose [6]int64

const maxCoordinate = 1 << 46

func quantise(f float64) int64 {
	f = math.RoundToEven(f)
	if f > -maxCoordinate && f < maxCoordinate {
		return int64(f)
	}
	return int64(math.Copysign(maxCoordinate, f))
}

// PoseOf quantises a transform.
func PoseOf(t geom.Transform) Pose {
	l, r := t.Location, t.Rotation
	return Pose{quantise(l.X * 100), quantise(l.Y * 100), quantise(l.Z * 100), quantise(r.Pitch * 10), quantise(r.Yaw * 10), quantise(r.Roll * 10)}
}

// Transform undoes PoseOf.
func (p *Pose) Transform() geom.Transform {
	return geom.Transform{
		Location: geom.Vector{X: float64(p[0]) / 100, Y: float64(p[1]) / 100, Z: float64(p[2]) / 100},
		Rotation: geom.Rotator{Pitch: float64(p[3]) / 10, Yaw: float64(p[4]) / 10, Roll: float64(p[5]) / 10},
	}
}

// Motion says how a record gives the pose.
type Motion uint8

// The motions. Near sends only the low bits of each coordinate. Unlike a difference, those mean
// the same from any recent pose, so one encoding serves every client and outlasts a lost packet.
const (
	Still Motion = iota
	Near
	Whole
	Teleport
)

// Window is how many earlier poses a Near motion is good for.
const Window = 3

const (
	nearWidthBits  = 4
	maxNearWidth   = 1 << nearWidthBits
	wholeWidthBits = 6
	maxWholeWidth  = 48
)

// The widths that the short form of a record can have.
var shortWidths = [4]int{5, 7, 8, 10}

// Record brings one actor to its state in some frame.
type Record struct {
	// Age says that the record needs a copy that is at most this many frames older. Zero takes any.
	Age    int
	Motion Motion
	// TeleportAge is how many frames before this one a Teleport happened.
	TeleportAge int
	Pose        Pose
	// widths holds how many bits of each coordinate count. Zero is unchanged if Near, and otherwise 0.
	widths [6]uint8
}

// zigzag has as many bits as n needs with its sign, and none for 0.
func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

// SetWhole gives the record a pose that needs no earlier one.
func (r *Record) SetWhole(pose Pose) {
	r.Motion, r.Pose = Whole, pose
	for i, n := range pose {
		r.widths[i] = uint8(bits.Len64(zigzag(n)))
	}
}

// SetNear gives the record a pose for a client that holds any of the earlier ones.
func (r *Record) SetNear(pose *Pose, earlier []Pose) {
	var spans [len(pose)]uint64
	for k := range earlier {
		held := &earlier[k]
		for i := range spans {
			spans[i] |= zigzag(pose[i] - held[i])
		}
	}
	var widest uint64
	for i, span := range spans {
		r.widths[i], widest = uint8(bits.Len64(span)), widest|span
	}
	switch r.Pose = *pose; {
	case widest == 0:
		r.Motion = Still
	case bits.Len64(widest) <= maxNearWidth:
		r.Motion = Near
	default:
		r.SetWhole(*pose)
	}
}

// Write encodes the record with the values of its fields.
func (r *Record) Write(w *bitio.Writer, fields bitio.Block) {
	if r.Motion == Near && r.Age == Window && fields.Len == 0 && [4]uint8(r.widths[2:]) == [4]uint8{} {
		for code, width := range shortWidths {
			if int(max(r.widths[0], r.widths[1])) <= width {
				w.Bits(uint64(code)<<1|low(r.Pose[0], width)<<3|low(r.Pose[1], width)<<(3+width), 3+2*width)
				return
			}
		}
	}
	w.Bool(true)
	w.Small(r.Age)
	w.Bits(uint64(r.Motion), 2)
	if r.Motion == Teleport {
		w.Small(r.TeleportAge)
	}
	for first := 0; first < len(r.Pose) && r.Motion != Still; first += 3 {
		widths := r.widths[first : first+3]
		for _, width := range widths {
			w.Bool(width > 0)
		}
		width := int(max(widths[0], widths[1], widths[2]))
		if width > 0 {
			w.Bits(uint64(width-1), r.widthBits())
		}
		for i, own := range widths {
			if own > 0 {
				w.Bits(low(r.Pose[first+i], width), width)
			}
		}
	}
	w.Sized(fields)
}

func (r *Record) widthBits() int {
	if r.Motion == Near {
		return nearWidthBits
	}
	return wholeWidthBits
}

func low(n int64, width int) uint64 { return uint64(n) & (1<<width - 1) }

// Read decodes a record, and returns its fields unread: only the actor's classes give their types.
func (r *Record) Read(from *bitio.Reader) (fields bitio.Reader) {
	if !from.Bool() {
		width := shortWidths[from.Bits(2)]
		*r = Record{Age: Window, Motion: Near, widths: [6]uint8{uint8(width), uint8(width)}}
		r.Pose[0], r.Pose[1] = int64(from.Bits(width)), int64(from.Bits(width))
		return fields
	}
	*r = Record{Age: from.Small(math.MaxInt), Motion: Motion(from.Bits(2))}
	if r.Motion == Teleport {
		r.TeleportAge = from.Small(math.MaxInt)
	}
	for first := 0; first < len(r.Pose) && r.Motion != Still; first += 3 {
		present := from.Bits(3)
		if present == 0 {
			continue
		}
		width := int(from.Bits(r.widthBits())) + 1
		if width > maxWholeWidth {
			from.Failf("a coordinate is %d bits wide", width)
			return fields
		}
		for i := range 3 {
			if present>>i&1 != 0 {
				r.widths[first+i], r.Pose[first+i] = uint8(width), int64(from.Bits(width))
			}
		}
	}
	return from.Sized()
}

// Move applies the motion of a record that was read.
func (r *Record) Move(pose *Pose) {
	if r.Motion >= Whole {
		*pose = Pose{}
	}
	for i, width := range r.widths {
		if width > 0 {
			pose[i] += (r.Pose[i] - pose[i]) << (64 - width) >> (64 - width)
		}
	}
}

// How a field of a record is given, after Small(fields skipped): one bit for a value, else two.
const (
	FieldValue   = 0b0
	FieldDefault = 0b01
	FieldPatches = 0b11 // Small(count - 1), then the patches
)

// MotionBits is about how many bits of the record its pose takes.
func (r *Record) MotionBits() (bits int) {
	for _, width := range r.widths {
		bits += 1 + int(width)
	}
	return bits
}
