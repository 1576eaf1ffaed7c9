package modelfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
)

// SniffBytes is how much of a file's start Sniff needs.
const SniffBytes = lengthBytes + 2

// Sniff reports whether a file starts as safetensors does. No table format can.
func Sniff(start []byte) bool {
	return len(start) >= SniffBytes && string(start[4:SniffBytes]) == "\x00\x00\x00\x00{\""
}

// Read reads a model. A file that it refuses gives one of this package's errors.
func Read(r io.Reader) (File, error) {
	file, err := readAll(r)
	if err != nil {
		return File{}, err
	}
	fields, data, err := split(file)
	if err != nil {
		return File{}, err
	}
	meta, entries, err := parseHeader(fields)
	if err != nil {
		return File{}, err
	}
	if err := checkLayout(entries, data); err != nil {
		return File{}, err
	}
	if sum, offset := checksum(file, meta.Checksum); offset < 0 || sum != meta.Checksum {
		return File{}, Damaged(errors.New("its checksum does not match"))
	}
	state := method.State{Config: []byte(meta.Config), Tensors: map[string]encoded.Tensor{}}
	for name, e := range entries {
		state.Tensors[name] = e.tensor(data)
	}
	version, _ := strconv.Atoi(meta.Version)
	f := File{Version: version, Method: meta.Method, Schema: []byte(meta.Schema), Training: []byte(meta.Training), State: state}
	err = f.takeReplicas(meta.Replicas)
	return f, err
}

const restoreHint = "copy the file again, or fit a new model"

// Damaged reports a model file that does not hold together.
func Damaged(cause error) error {
	return fault.WithHint(fmt.Errorf("%w: %v", ErrDamaged, cause), restoreHint)
}

// TooNew reports a model file that needs something which this version lacks.
func TooNew(format string, args ...any) error {
	return fault.WithHint(fmt.Errorf("%w: %s", ErrTooNew, fmt.Sprintf(format, args...)), "upgrade impugen, or fit the model again with this version")
}

var (
	errCut      = fault.WithHint(ErrCut, restoreHint)
	errNotModel = fault.WithHint(ErrNotModel, "make one with: %v", fault.SaveModel)
	errTooLarge = Damaged(fmt.Errorf("it is larger than %d GiB, which is the limit", maxFileBytes>>30))
)

// readAll looks at the start first, so that a large table is refused at once.
func readAll(r io.Reader) ([]byte, error) {
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, SniffBytes)); err != nil {
		return nil, err
	}
	if !Sniff(file.Bytes()) {
		return nil, errNotModel
	}
	if onDisk, ok := r.(fs.File); ok {
		info, err := onDisk.Stat()
		if err != nil {
			return nil, err
		}
		if info.Size() > maxFileBytes {
			return nil, errTooLarge
		}
		file.Grow(int(info.Size()) + bytes.MinRead) // a buffer that doubles needs three times the file
	}
	_, err := file.ReadFrom(io.LimitReader(r, maxFileBytes))
	return file.Bytes(), err
}

// split parses the header's JSON before it trusts the stated length, and so
// tells a wrong length from a short file.
func split(file []byte) (fields map[string]json.RawMessage, data []byte, err error) {
	length, rest := binary.LittleEndian.Uint64(file), file[lengthBytes:]
	decoder := json.NewDecoder(bytes.NewReader(rest))
	if err := decoder.Decode(&fields); errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, nil, errCut
	} else if err != nil {
		return nil, nil, Damaged(errors.New("its header is not JSON"))
	}
	if padding := length - uint64(decoder.InputOffset()); padding >= lengthBytes {
		return nil, nil, Damaged(errors.New("its header's length is wrong"))
	}
	if length > uint64(len(rest)) {
		return nil, nil, errCut
	}
	return fields, rest[length:], nil
}

func parseHeader(fields map[string]json.RawMessage) (meta metadata, entries map[string]entry, err error) {
	if json.Unmarshal(fields[metadataKey], &meta) != nil || meta.Format != formatName {
		return meta, nil, errNotModel
	}
	if version, _ := strconv.Atoi(meta.Version); version > Version {
		return meta, nil, TooNew("it has format %d, and this version reads up to %d", version, Version)
	} else if version < 1 {
		return meta, nil, Damaged(errors.New("it has no format version"))
	}
	delete(fields, metadataKey)
	entries = map[string]entry{}
	for name, field := range fields {
		var e entry
		if json.Unmarshal(field, &e) != nil || !e.consistent() {
			return meta, nil, Damaged(errors.New("a tensor's shape and size disagree"))
		}
		entries[name] = e
	}
	return meta, entries, nil
}

// checkLayout checks that the entries tile the bytes after the header.
func checkLayout(entries map[string]entry, data []byte) error {
	size := 0
	for _, e := range slices.SortedFunc(maps.Values(entries), entry.compare) {
		if e.Offsets[0] != size {
			return Damaged(errors.New("its tensors overlap or lie apart"))
		}
		size = e.Offsets[1]
	}
	switch {
	case len(data) < size:
		return errCut
	case len(data) > size:
		return Damaged(errors.New("it is longer than its header says"))
	}
	return nil
}

func (e entry) compare(other entry) int {
	return cmp.Or(cmp.Compare(e.Offsets[0], other.Offsets[0]), cmp.Compare(e.Offsets[1], other.Offsets[1]))
}

// consistent reports whether the entry's bytes are as many as its shape needs.
func (e entry) consistent() bool {
	size := valueBytes
	for _, side := range e.Shape {
		if side < 0 || side > maxFileBytes/max(size, 1) {
			return false
		}
		size *= side
	}
	return e.DType == dtype && e.Offsets[0] >= 0 && e.Offsets[1] >= e.Offsets[0] && e.Offsets[1]-e.Offsets[0] == size
}

func (e entry) tensor(data []byte) encoded.Tensor {
	data = data[e.Offsets[0]:e.Offsets[1]]
	values := make([]float32, len(data)/valueBytes)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[i*valueBytes:]))
	}
	return encoded.Tensor{Shape: e.Shape, Data: values}
}
