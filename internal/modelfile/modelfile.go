// Package modelfile reads and writes models as safetensors: eight bytes that
// give the header's length, a JSON header, and the tensors' bytes.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"

	"github.com/impugen/impugen/internal/method"
)

// Version is the format that Write writes, and the latest that Read reads.
const Version = 2

// The reasons that Read refuses a file.
var (
	ErrNotModel = errors.New("not an ImpuGen model")
	ErrCut      = errors.New("the model file is cut short")
	ErrDamaged  = errors.New("the model file is damaged")
	ErrTooNew   = errors.New("the model file is from a later version of ImpuGen")
)

// File is what a model file holds.
type File struct {
	// Version is the format of a file that was read. Write ignores it.
	Version  int
	Method   string
	Schema   json.RawMessage
	Training json.RawMessage
	State    method.State
	Replicas []method.State
}

const (
	formatName  = "impugen"
	metadataKey = "__metadata__"
	dtype       = "F32"
	lengthBytes = 8
	valueBytes  = 4

	maxHeaderBytes = 100_000_000 // safetensors' own limit
	maxFileBytes   = 1 << 30
)

// metadata holds strings alone, as safetensors demands.
type metadata struct {
	Format   string `json:"format"`
	Version  string `json:"format_version"`
	Checksum string `json:"sha256"`
	Method   string `json:"method"`
	Config   string `json:"config"`
	Training string `json:"training"`
	Schema   string `json:"schema"`
	Replicas string `json:"replicas,omitempty"`
}

// entry places one tensor in the bytes after the header.
type entry struct {
	DType   string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

var blankChecksum = strings.Repeat("0", hex.EncodedLen(sha256.Size))

// checksum is the SHA-256 of a file in which zeros stand for the checksum that
// it states. The offset is where that stands, or -1.
func checksum(file []byte, stated string) (sum string, offset int) {
	const key = `"sha256":"`
	before, after, found := bytes.Cut(file, []byte(key+stated))
	if !found {
		return "", -1
	}
	hash := sha256.New()
	hash.Write(before)
	hash.Write([]byte(key + blankChecksum))
	hash.Write(after)
	return hex.EncodeToString(hash.Sum(nil)), len(before) + len(key)
}
