package watch

import (
	"bytes"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/sheet"
)

// Buffered writers flush in multiples of this.
const blockSize = 4096

// looksUnfinished guesses whether a save or a branch switch is still under way: a file is gone,
// is empty, ends on a block, is the beginning of what it was, has lost its last line end, or is a workbook that
// does not open. A wrong guess only delays the reload.
func looksUnfinished(before, after *gamefiles.Files) bool {
	newline := []byte("\n")
	for _, path := range gamefiles.Diff(before, after) {
		// An asset that is cut short is left out of the snapshot, and so counts as gone.
		if _, isWhole := after.Assets()[path]; isWhole {
			continue
		}
		old, _ := before.Read(path)
		now, _ := after.Read(path)
		if sheet.IsUnreadable(now) || len(now)%blockSize == 0 || bytes.HasPrefix(old, now) || bytes.HasSuffix(old, newline) && !bytes.HasSuffix(now, newline) {
			return true
		}
	}
	return false
}
