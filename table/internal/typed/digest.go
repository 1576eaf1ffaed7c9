package typed

import "hash/maphash"

// A Digest stands for some rows, in any order. Within one process, equal digests mean equal rows.
type Digest struct {
	Rows int
	sum  uint64
}

var digestSeed = maphash.MakeSeed()

// DigestOf takes one row as a database driver gives it.
func DigestOf[T any](row []T) Digest {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	for _, cell := range row {
		switch value := any(cell).(type) {
		case []byte:
			maphash.WriteComparable(&hash, value == nil)
			maphash.WriteComparable(&hash, maphash.Bytes(digestSeed, value))
		default:
			maphash.WriteComparable(&hash, value)
		}
	}
	return Digest{1, hash.Sum64()}
}

// Add takes in more rows.
func (d *Digest) Add(other Digest) {
	d.Rows += other.Rows
	d.sum += other.sum
}
