package paint

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// stripHeight is how many rows are drawn at a time: few enough to stay in the processor's cache.
const stripHeight = 64

// WritePNG writes an opaque image that is never whole in memory. Draw must fill
// each strip of it that it is given, from the top down.
//
// It is several times as fast as image/png, which tries five filters on each row.
// Flat colours and repeated glyphs compress as well with none.
func WritePNG(w io.Writer, size image.Point, draw func(strip *image.RGBA)) error {
	var data bytes.Buffer
	compressor, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return err
	}
	// Each strip is compressed while the next is drawn.
	var compressing sync.WaitGroup
	var rows, spare []byte
	strip := image.NewRGBA(image.Rect(0, 0, size.X, stripHeight))
	for top := 0; top < size.Y; top += stripHeight {
		strip.Rect = image.Rect(0, top, size.X, min(top+stripHeight, size.Y))
		draw(strip)
		rows, spare = appendRows(spare[:0], strip), rows
		compressing.Wait()
		drawn := rows
		compressing.Go(func() { _, _ = compressor.Write(drawn) }) // Close reports its error
	}
	compressing.Wait()
	if err := compressor.Close(); err != nil {
		return err
	}

	const depth, trueColour = 8, 2
	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	file := []byte("\x89PNG\r\n\x1a\n")
	file = appendChunk(file, "IHDR", append(header, depth, trueColour, 0, 0, 0))
	file = appendChunk(file, "IDAT", data.Bytes())
	_, err = w.Write(appendChunk(file, "IEND", nil))
	return err
}

// appendRows adds a strip as PNG has it: a zero for no filter, then a row's pixels without their alpha.
func appendRows(rows []byte, strip *image.RGBA) []byte {
	width := strip.Rect.Dx()
	rows = slices.Grow(rows, strip.Rect.Dy()*(1+3*width))
	for y := range strip.Rect.Dy() {
		rows = append(rows, 0)
		from, to := strip.Pix[y*strip.Stride:][:4*width], rows[len(rows):][:3*width]
		for ; len(from) >= 16 && len(to) >= 12; from, to = from[16:], to[12:] { // four pixels at a time
			a, b := binary.LittleEndian.Uint64(from), binary.LittleEndian.Uint64(from[8:])
			binary.LittleEndian.PutUint64(to, a&0xffffff|a>>32&0xffffff<<24|b<<48)
			binary.LittleEndian.PutUint32(to[8:], uint32(b>>16&0xff|b>>32<<8))
		}
		for ; len(from) > 0; from, to = from[4:], to[3:] {
			copy(to, from[:3])
		}
		rows = rows[:len(rows)+3*width]
	}
	return rows
}

func appendChunk(file []byte, kind string, content []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(content)))
	start := len(file)
	file = append(append(file, kind...), content...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
