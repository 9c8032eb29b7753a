package schemafile

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"

	"github.com/golang/protobuf/proto" //nolint:staticcheck // The ORC library's messages are of this generation.
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	orc "github.com/scritchley/orc/proto"

	"faultline/analysis/schema"
)

// readORC reads the footer, which lies before a postscript, whose length is the file's last byte.
// The library's own reader lacks Zstandard, with which Spark 4 writes.
func readORC(content *io.SectionReader) (*File, error) {
	tail := make([]byte, min(content.Size(), maxHead))
	if _, err := content.ReadAt(tail, content.Size()-int64(len(tail))); err != nil {
		return nil, damaged(err)
	}
	var postscript orc.PostScript
	end := len(tail) - 1 - int(tail[len(tail)-1])
	if end < 0 || proto.Unmarshal(tail[end:len(tail)-1], &postscript) != nil || postscript.GetMagic() != "ORC" || postscript.GetFooterLength() > uint64(end) {
		return nil, errors.New("is truncated: it starts as ORC, and has no footer")
	}
	plain, err := unpackORC(tail[end-int(postscript.GetFooterLength()):end], postscript.GetCompression())
	var footer orc.Footer
	if err == nil {
		err = proto.Unmarshal(plain, &footer)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return &File{Format: ORC, HasRows: true, Columns: orcType(footer.GetTypes(), 0).Fields}, nil
}

// unpackORC joins chunks, each under three bytes that give its length and say whether it is left as it was.
func unpackORC(chunks []byte, kind orc.CompressionKind) (plain []byte, err error) {
	const zstandard = 5
	for kind != orc.CompressionKind_NONE && len(chunks) > 3 && err == nil && len(plain) < maxHead {
		header := int(chunks[0]) | int(chunks[1])<<8 | int(chunks[2])<<16
		chunk := chunks[3 : 3+header/2]
		switch chunks = chunks[3+header/2:]; {
		case header%2 == 1:
		case kind == orc.CompressionKind_ZLIB:
			chunk, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(chunk)), maxHead))
		case kind == orc.CompressionKind_SNAPPY:
			chunk, err = snappy.Decode(nil, chunk)
		case kind == zstandard:
			decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxHead)) // Only a wrong option fails it.
			chunk, err = decoder.DecodeAll(chunk, nil)
			decoder.Close()
		default:
			err = fmt.Errorf("its compression %s is not read", kind)
		}
		plain = append(plain, chunk...)
	}
	return append(plain, chunks...), err
}

// orcKinds are by their numbers in the format.
var orcKinds = map[orc.Type_Kind]schema.Kind{
	orc.Type_BOOLEAN: schema.Boolean, orc.Type_BYTE: schema.Byte, orc.Type_SHORT: schema.Short, orc.Type_INT: schema.Int, orc.Type_LONG: schema.Long,
	orc.Type_FLOAT: schema.Float, orc.Type_DOUBLE: schema.Double, orc.Type_STRING: schema.String, orc.Type_VARCHAR: schema.String, orc.Type_CHAR: schema.String,
	orc.Type_BINARY: schema.Binary, orc.Type_TIMESTAMP: schema.Timestamp, orc.Type_DATE: schema.Date,
}

// orcType converts one of a footer's types. Its parts come after it, each once.
func orcType(types []*orc.Type, at uint32) schema.Type {
	own := types[at]
	types[at] = nil
	var parts []schema.Column
	for _, sub := range own.GetSubtypes() {
		parts = append(parts, schema.Column{Type: orcType(types, sub)})
	}
	switch own.GetKind() {
	case orc.Type_STRUCT:
		for i, name := range own.GetFieldNames() {
			parts[i].Name = name
		}
		return schema.StructOf(parts)
	case orc.Type_LIST:
		return schema.ArrayOf(parts[0].Type)
	case orc.Type_MAP:
		return schema.MapOf(parts[0].Type, parts[1].Type)
	case orc.Type_DECIMAL:
		return schema.Type{Kind: schema.Decimal, Precision: int(own.GetPrecision()), Scale: int(own.GetScale())}
	}
	return schema.Of(orcKinds[own.GetKind()])
}
