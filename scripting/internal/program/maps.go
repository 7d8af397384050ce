package program

import "github.com/gamehost/gamehost/runtime/level"

// readMaps takes from previous, which may be nil, each map whose files are unchanged.
func (p *Program) readMaps(previous *Program) {
	var held *level.Maps
	if previous != nil {
		held = previous.maps
	}
	p.maps = level.ReadMaps(p.files, held)
}

// MapsOf returns the maps of p's snapshot.
func MapsOf(p *Program) *level.Maps { return p.maps }
