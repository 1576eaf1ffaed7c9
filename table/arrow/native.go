package arrow

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

const nativePrefix = "arrow "

// typeKeys are the keys of a field's metadata that describe its type. A model stores
// the Native, and the other keys may hold real values.
var typeKeys = []string{parquetTypeKey, pandasKey, polarsEnumKey, ipc.ExtensionTypeKeyName, ipc.ExtensionMetadataKeyName}

// native spells a field's type for people, and then in Arrow's own encoding, which alone can be read back.
func native(field arrow.Field) string {
	fields := mapLeaves([]arrow.Field{{Type: field.Type, Nullable: true, Metadata: typeMetadata(field)}}, func(leaf arrow.Field) arrow.Field {
		leaf.Metadata = typeMetadata(leaf)
		return leaf
	})
	return nativePrefix + field.Type.String() + " " + encodeSchema(arrow.NewSchema(fields, nil))
}

func typeMetadata(field arrow.Field) arrow.Metadata {
	field.Metadata = filter(field.Metadata, func(key string) bool { return slices.Contains(typeKeys, key) })
	return withEnumLevels(field.Metadata, nil)
}

// nativeField returns a field without a type, unless text came from native.
func nativeField(text string) arrow.Field {
	if !strings.HasPrefix(text, nativePrefix) {
		return arrow.Field{}
	}
	schema, err := decodeSchema(text[strings.LastIndexByte(text, ' ')+1:])
	if err != nil || schema.NumFields() != 1 {
		return arrow.Field{}
	}
	return schema.Field(0)
}

// encodeSchema gives an IPC stream without rows, in base64.
func encodeSchema(schema *arrow.Schema) string {
	var stream bytes.Buffer
	_ = ipc.NewWriter(&stream, ipc.WithSchema(schema)).Close() // a buffer takes any write
	return base64.StdEncoding.EncodeToString(stream.Bytes())
}

func decodeSchema(text string) (*arrow.Schema, error) {
	stream, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil, err
	}
	r, err := ipc.NewReader(bytes.NewReader(stream), ipc.WithMetadataSizeLimit(int64(len(stream))), ipc.WithBodySizeLimit(1))
	if err != nil {
		return nil, err
	}
	return r.Schema(), nil
}
