package codec

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/impugen/impugen/internal/random"
)

// template is the shape of codes such as 7590-VHVEG and UUIDs.
type template struct {
	// Alphabets has the characters that may stand at each position.
	Alphabets []string `json:"alphabets"`

	runes [][]rune
	// The positions from counted on spell a shuffled row number, below capacity.
	counted  int
	capacity uint64
}

const (
	decimalDigits = "0123456789"
	lowerLetters  = "abcdefghijklmnopqrstuvwxyz"
	upperLetters  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	uuidShape     = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
)

// shapeOf keeps a code's punctuation, and writes x for the rest.
func shapeOf(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return 'x'
		}
		return r
	}, code)
}

func fitTemplate(codes []string) *template {
	shape, codes := commonestBy(codes, shapeOf)
	_, most := commonestBy(codes, leadingLetters)
	if 3*len(most) >= len(codes) && len(most) >= 20 && leadingLetters(most[0]) != "" {
		codes = most
	}
	observed := observedAlphabets(codes)
	used := strings.Join(observed, "")
	hex := !strings.ContainsAny(strings.ToLower(used), lowerLetters[6:])
	if shape == uuidShape && hex {
		return &template{Alphabets: uuidAlphabets(strings.ContainsAny(used, upperLetters))}
	}
	wide := widen(observed, hex, len(codes) == 1)
	alphabets := observed
	if len(codes) < 200 {
		alphabets = wide
	}
	return &template{Alphabets: avoidObserved(slices.Clone(alphabets), observed, wide, len(codes))}
}

// commonestBy returns the commonest key of the codes, and those that have it.
func commonestBy(codes []string, keyOf func(string) string) (string, []string) {
	counts := map[string]int{}
	for _, code := range codes {
		counts[keyOf(code)]++
	}
	key := commonest(counts)
	return key, slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return keyOf(code) != key })
}

func leadingLetters(code string) string {
	return strings.TrimSuffix(code, strings.TrimLeftFunc(code, unicode.IsLetter))
}

// avoidObserved keeps one position to characters never seen there, if the shape
// is so crowded that a fresh code might be a real one.
func avoidObserved(alphabets, observed, wide []string, codes int) []string {
	capacity, best, spare := 1.0, 0, ""
	for i := range alphabets {
		capacity *= float64(len(alphabets[i]))
		unseen := strings.Map(func(r rune) rune {
			if strings.ContainsRune(observed[i], r) {
				return -1
			}
			return r
		}, wide[i])
		if len(unseen) > len(spare) {
			best, spare = i, unseen
		}
	}
	if spare != "" && capacity < 1e6*float64(codes) {
		alphabets[best] = spare
	}
	return alphabets
}

func observedAlphabets(codes []string) []string {
	alphabets := make([]string, len([]rune(codes[0])))
	seen := make([]map[rune]bool, len(alphabets))
	for _, code := range codes {
		for i, r := range []rune(code) {
			if seen[i] == nil {
				seen[i] = map[rune]bool{}
			}
			seen[i][r] = true
		}
	}
	for i := range alphabets {
		alphabets[i] = string(slices.Sorted(maps.Keys(seen[i])))
	}
	return alphabets
}

// uuidAlphabets spells random UUIDs, which are version 4.
func uuidAlphabets(upper bool) []string {
	var alphabets []string
	for _, r := range "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx" {
		alphabet := strings.NewReplacer("x", decimalDigits+"abcdef", "v", "89ab").Replace(string(r))
		if upper {
			alphabet = strings.ToUpper(alphabet)
		}
		alphabets = append(alphabets, alphabet)
	}
	return alphabets
}

// widen adds the other digits and letters at the positions that vary, or at all.
func widen(alphabets []string, hex, all bool) []string {
	alphabets = slices.Clone(alphabets)
	classes := []string{decimalDigits, lowerLetters, upperLetters}
	if hex {
		classes = []string{decimalDigits, lowerLetters[:6], upperLetters[:6]}
	}
	for i, alphabet := range alphabets {
		wide := []rune(alphabet)
		for _, class := range classes {
			if strings.ContainsAny(alphabet, class) && (all || len(alphabet) > 1) {
				wide = append(wide, []rune(class)...)
			}
		}
		slices.Sort(wide)
		alphabets[i] = string(slices.Compact(wide))
		if i == 0 && !strings.Contains(alphabet, "0") {
			alphabets[i] = strings.TrimPrefix(alphabets[i], "0")
		}
	}
	return alphabets
}

func (t *template) prepare() error {
	t.runes, t.counted, t.capacity = nil, len(t.Alphabets), 1
	for _, alphabet := range t.Alphabets {
		if alphabet == "" {
			return errors.New("its identifiers have no shape")
		}
		t.runes = append(t.runes, []rune(alphabet))
	}
	for t.counted > 0 && t.capacity <= 1<<62/uint64(len(t.runes[t.counted-1])) {
		t.counted--
		t.capacity *= uint64(len(t.runes[t.counted]))
	}
	return nil
}

// fresh spells a row number. Once the shape is used up, a lap number follows it.
func (t *template) fresh(seed, row uint64) string {
	var buffer [40]rune
	code := buffer[:0]
	n := random.Shuffle(row%t.capacity, t.capacity, seed)
	for i, alphabet := range t.runes {
		size := uint64(len(alphabet))
		if i < t.counted {
			code = append(code, alphabet[random.Key(seed, row, uint64(i))%size])
		} else {
			code = append(code, alphabet[n%size])
			n = n / size
		}
	}
	lap := row / t.capacity
	if lap > 0 {
		return string(code) + strconv.FormatUint(lap, 10)
	}
	return string(code)
}
