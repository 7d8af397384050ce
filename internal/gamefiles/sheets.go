package gamefiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/textfile"
)

// errNotASheet is no fault: the file is the game's own data, which stays private.
var errNotASheet = errors.New("it is not a sheet as Aseprite exports it, and no other JSON is sent to players")

// readSheet returns the image that a sheet names.
func readSheet(content []byte) (image string, err error) {
	text, err := textfile.Decode(content)
	if err != nil {
		return "", err
	}
	var sheet struct {
		Frames json.RawMessage
		Meta   struct{ Image, App string }
	}
	err = json.Unmarshal([]byte(text), &sheet)
	if _, isDamaged := errors.AsType[*json.SyntaxError](err); isDamaged && strings.Contains(text, `"frames"`) {
		return "", errCutShort
	}
	if err != nil || !startsWith(sheet.Frames, "{", "[") || sheet.Meta.Image == "" && sheet.Meta.App == "" {
		return "", errNotASheet
	}
	return sheet.Meta.Image, nil
}

// SheetProblems says, by path, which sheets have no image. As the page does, it looks beside the sheet
// for the file that the sheet names, and then for a PNG of the sheet's own name.
func (f *Files) SheetProblems() map[string]string {
	problems := map[string]string{}
	for sheet := range f.Assets() {
		if KindOf(sheet) != Sheet {
			continue
		}
		content, _ := f.ReadAsset(sheet) // one that has changed meanwhile is passed over
		written, err := readSheet(content)
		named := path.Join(path.Dir(sheet), path.Base(norm.NFC.String(strings.ReplaceAll(written, `\`, "/"))))
		usual := strings.TrimSuffix(sheet, path.Ext(sheet)) + ".png"
		if written == "" {
			named = usual
		}
		if _, hasUsual := f.Assets()[usual]; err == nil && !hasUsual {
			if why := f.WhyNoAsset(strings.TrimPrefix(named, AssetsDir+"/"), Image); why != "" {
				problems[sheet] = fmt.Sprintf("this sheet has no image: %s", why)
			}
		}
	}
	return problems
}
