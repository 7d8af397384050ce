package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/gamehost/gamehost/runtime/display"
)

// The top four bits of a global tile id say how the tile is flipped and turned.
const tileMask = 1<<28 - 1

func (r *reader) readTiles(e *element, layer *Layer) {
	data := e.child("data")
	if data == nil {
		return
	}
	if data.child("chunk") == nil {
		if strings.TrimSpace(data.text) != "" { // an empty layer of an infinite map has no chunk
			r.readBlock(layer, data, data, r.block(e, 0, 0))
		}
		return
	}
	for _, chunk := range data.children {
		if chunk.name == "chunk" && r.err == nil {
			x, y := r.whole(chunk, "x", -MaxCoordinate, MaxCoordinate), r.whole(chunk, "y", -MaxCoordinate, MaxCoordinate)
			r.readBlock(layer, data, chunk, r.block(chunk, x, y))
		}
	}
}

// block is the cells of a whole layer, or of one chunk.
type block struct{ x, y, width, height int }

func (r *reader) block(e *element, x, y int) block {
	b := block{x, y, r.whole(e, "width", 1, MaxCoordinate), r.whole(e, "height", 1, MaxCoordinate)}
	if int64(b.width)*int64(b.height) > int64(r.tiles) {
		r.fail(e.Place, "with these %d by %d, the map's layers have more than %d tiles, which is the limit", b.width, b.height, MaxTiles)
	} else {
		r.tiles -= b.width * b.height
	}
	return b
}

// readBlock reads the cells in content, encoded as format says.
func (r *reader) readBlock(layer *Layer, format, content *element, b block) {
	if r.err != nil {
		return
	}
	var cells []byte
	var err error
	at, count := content.Place, b.width*b.height
	switch encoding := format.get("encoding"); encoding {
	case "", "csv":
		cells, err = decodeCSV(content.text, count, &at.Line)
	case "base64":
		cells, err = decodeBase64(content.text, format.get("compression"), count)
	default:
		err = fmt.Errorf("the encoding %.40q is not supported; choose CSV or Base64", encoding)
	}
	switch found := len(cells) / 4; {
	case err != nil:
		r.fail(at, "layer %.60q: %w", layer.Name, err)
	case len(cells) > 4*count:
		r.fail(content.Place, "layer %.60q has more tiles than its size of %d by %d", layer.Name, b.width, b.height)
	case found < count:
		r.fail(content.Place, "layer %.60q has %d tiles, but its size of %d by %d needs %d", layer.Name, found, b.width, b.height, count)
	default:
		before := len(layer.Runs)
		r.addRuns(layer, b, cells)
		if len(layer.Runs) > before {
			layer.art.Blocks = append(layer.art.Blocks, display.TileBlock{X: b.x, Y: b.y, Width: b.width, Height: b.height, Cells: cells})
		}
	}
}

func (r *reader) addRuns(layer *Layer, b block, cells []byte) {
	isFilled := func(x, y int) bool { return binary.LittleEndian.Uint32(cells[4*(y*b.width+x):])&tileMask != 0 }
	for y := range b.height {
		for x := 0; x < b.width; x++ {
			left := x
			for x < b.width && isFilled(x, y) {
				x++
			}
			if x == left {
				continue
			}
			if r.runs--; r.runs < 0 {
				r.fail(layer.Place, "the map's layers have more than %d separate stretches of tiles, which is the limit", maxElements)
				return
			}
			layer.Runs = append(layer.Runs, Run{int32(b.y + y), int32(b.x + left), int32(b.x + x)})
			r.bounds.include(Point{layer.Offset.X + float64(b.x+left), layer.Offset.Y + float64(b.y+y)})
			r.bounds.include(Point{layer.Offset.X + float64(b.x+x), layer.Offset.Y + float64(b.y+y+1)})
		}
	}
}

// decodeCSV returns four bytes for each cell, stops once it has too many, and advances line to an error.
func decodeCSV(text string, count int, line *int) ([]byte, error) {
	var cells []byte
	for row := range strings.Lines(text) {
		for field := range strings.FieldsFuncSeq(row, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' || r == '\r' || r == '\n' }) {
			id, err := strconv.ParseUint(strings.TrimSuffix(field, ".0"), 10, 32)
			if err != nil {
				return nil, fmt.Errorf("%.40q is not a tile's number", field)
			}
			if cells = binary.LittleEndian.AppendUint32(cells, uint32(id)); len(cells) > 4*count {
				return cells, nil
			}
		}
		*line++
	}
	return cells, nil
}

// decodeBase64 unpacks at most one byte more than count cells take, however much the data would give.
func decodeBase64(text, compression string, count int) ([]byte, error) {
	packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, errors.New("its Base64 data is damaged")
	}
	var stream io.Reader
	switch compression {
	case "":
		return packed, nil
	case "gzip":
		stream, err = gzip.NewReader(bytes.NewReader(packed))
	case "zlib":
		stream, err = zlib.NewReader(bytes.NewReader(packed))
	case "zstd":
		var decoder *zstd.Decoder
		// The window is allocated as the data declares it, so it may be little more than the cells need.
		window := zstd.WithDecoderMaxWindow(uint64(max(8*count, 8<<20)))
		if decoder, err = zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), window); err == nil {
			defer decoder.Close()
			stream = decoder
		}
	default:
		return nil, fmt.Errorf("the compression %.40q is not supported; choose gzip, zlib or zstd", compression)
	}
	var cells []byte
	if err == nil {
		cells, err = io.ReadAll(io.LimitReader(stream, int64(4*count+1)))
	}
	if err != nil {
		return nil, fmt.Errorf("its %s data is damaged: %w", compression, err)
	}
	return cells, nil
}
