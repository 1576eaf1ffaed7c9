package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
)

var sample = File{
	Version:  Version,
	Method:   "cellwise",
	Schema:   []byte(`{"levels":["é","\"sha256\":\"` + blankChecksum + `"]}`),
	Training: []byte(`{"steps":3}`),
	State: method.State{Config: []byte(`{"width":2}`), Tensors: map[string]encoded.Tensor{
		"weight": {Shape: []int{2, 3}, Data: []float32{1, -2, 3.5, 0, 1e-30, 6}},
		"Bias":   {Shape: []int{1}, Data: []float32{0.25}},
		"none":   {Shape: []int{0, 4}, Data: []float32{}},
	}},
}

func written(t testing.TB, f File) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, f); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestReadInvertsWrite(t *testing.T) {
	file := written(t, sample)
	got, err := Read(bytes.NewReader(file))
	if err != nil || !reflect.DeepEqual(got, sample) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if !bytes.Equal(written(t, got), file) {
		t.Error("the same model gave other bytes")
	}
}

func TestEveryCutIsCalledACut(t *testing.T) {
	file := written(t, sample)
	for size := SniffBytes; size < len(file); size++ {
		if _, err := Read(bytes.NewReader(file[:size])); !errors.Is(err, ErrCut) {
			t.Fatalf("cut at %d of %d: %v", size, len(file), err)
		}
	}
}

func TestEveryFlippedBitIsRefused(t *testing.T) {
	file := written(t, sample)
	// A flip in the name of the format or in its version reads as another format or version.
	identity := []byte(`"__metadata__":{"format":"impugen","format_version":"2"`)
	start := bytes.Index(file, identity)
	for bit := range 8 * len(file) {
		at, flipped := bit/8, bytes.Clone(file)
		flipped[at] ^= 1 << (bit % 8)
		_, err := Read(bytes.NewReader(flipped))
		identifies := at >= 4 && at < SniffBytes || at >= start && at < start+len(identity)
		switch {
		case err == nil:
			t.Fatalf("a flip in byte %d went unnoticed", at)
		case at >= SniffBytes && !identifies && !errors.Is(err, ErrDamaged):
			t.Fatalf("a flip in byte %d: %v", at, err)
		}
	}
}

func TestRefusalsAreDistinctAndHinted(t *testing.T) {
	file := written(t, sample)
	foreign := `{"w":{"dtype":"F32","shape":[],"data_offsets":[0,4]}}`
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":             {nil, ErrNotModel},
		"a table":           {[]byte("name,age\nAda,36\n"), ErrNotModel},
		"other safetensors": {append(binary.LittleEndian.AppendUint64(nil, uint64(len(foreign))), foreign+"1234"...), ErrNotModel},
		"later version":     {bytes.Replace(file, []byte(`version":"2"`), []byte(`version":"3"`), 1), ErrTooNew},
		"bytes appended":    {append(bytes.Clone(file), 0), ErrDamaged},
		"wrong length":      {append([]byte{0, 0, 0, 1}, file[4:]...), ErrDamaged},
	} {
		if _, err := Read(bytes.NewReader(c.file)); !errors.Is(err, c.want) || fault.Hint(err) == "" {
			t.Errorf("%s: got %v, want %v with a hint", name, err, c.want)
		}
	}
}

func TestATableIsRefusedFromItsStart(t *testing.T) {
	table := strings.NewReader(strings.Repeat("1,2\n", 1000))
	if _, err := Read(table); err == nil || table.Len() != 4000-SniffBytes {
		t.Errorf("%v, with %d bytes unread", err, table.Len())
	}
}

func TestWriteRefusesAWrongShape(t *testing.T) {
	f := File{State: method.State{Tensors: map[string]encoded.Tensor{"w": {Shape: []int{2}, Data: []float32{1}}}}}
	if Write(io.Discard, f) == nil {
		t.Error("no error")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f, sample))
	f.Fuzz(func(t *testing.T, file []byte) {
		got, err := Read(bytes.NewReader(file))
		if err != nil {
			if fault.Hint(err) == "" {
				t.Fatalf("no hint: %v", err)
			}
			return
		}
		if again, err := Read(bytes.NewReader(written(t, got))); err != nil || again.Method != got.Method {
			t.Fatalf("what was read does not survive a round trip: %v", err)
		}
	})
}
