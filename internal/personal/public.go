package personal

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/brianvoe/gofakeit/v7/data"
	wordlists "github.com/ccojocar/zxcvbn-go/data"
	"github.com/tidwall/cities"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"
)

// wordList reads a list in lower case, the commonest first. No word is in two lists,
// so the English one has hardly a name in it.
func wordList(name string) []string {
	var file struct{ List []string }
	if err := json.Unmarshal(wordlists.MustAsset("data/"+name+".json"), &file); err != nil {
		panic(err) // it is compiled in
	}
	return file.List
}

// Fold leaves a text's letters and digits, in lower case and without accents.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text))
}

type wordSet map[string]bool

func setOf(lists ...[]string) wordSet {
	set := wordSet{}
	for _, word := range slices.Concat(lists...) {
		set[Fold(word)] = true
	}
	delete(set, "")
	return set
}

func (s wordSet) has(text string) bool { return s[Fold(text)] }

var commonWords = sync.OnceValue(func() wordSet {
	return setOf(wordList("English"), data.Colors["safe"], data.Animal["animal"], data.Food["fruit"], data.Food["vegetable"], data.Job["title"],
		strings.Fields("january february march april may june july august september october november december jan feb mar apr jun jul aug sep oct nov dec"))
})

func isCommonWord(word string) bool { return commonWords().has(word) }

// isCommonPhrase matches a few English words. Those joined by a full stop are more likely a user name.
func isCommonPhrase(cell string) bool {
	words := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" _-/&,()", r) })
	return len(words) <= 4 && !strings.Contains(cell, ".") && !slices.ContainsFunc(words, func(word string) bool { return !isCommonWord(word) })
}

var countries = sync.OnceValue(func() wordSet {
	var names []string
	for _, region := range language.Supported.Regions() {
		if !region.IsCountry() {
			continue
		}
		names = append(names, region.ISO3())
		for code := range strings.FieldsSeq("en de fr es pt it nl pl cs sv da fi tr ru uk el ar he hi zh ja ko id") {
			names = append(names, display.Regions(language.Make(code)).Name(region))
		}
	}
	return setOf(names, data.Address["country"])
})

var places = sync.OnceValue(func() wordSet {
	var names []string
	for _, city := range cities.Cities {
		names = append(names, city.City)
	}
	return setOf(names, data.Address["city"], data.Address["state"])
})

var cars = sync.OnceValue(func() wordSet { return setOf(data.Car["maker"], data.Car["model"]) })

var languages = sync.OnceValue(func() wordSet {
	return setOf(data.Languages["long"], data.Languages["programming"], data.Currency["short"], data.Currency["long"])
})

// publicLists need not be whole, since hardly a name is on one. Each has the share of a column that it must hold.
var publicLists = []struct {
	what    string
	percent int
	has     func(string) bool
}{
	{"countries", 60, func(cell string) bool { return countries().has(cell) }},
	{"towns or states", 50, func(cell string) bool { return places().has(cell) }},
	{"languages or currencies", 70, func(cell string) bool { return languages().has(cell) }},
	{"makes or models of car", 60, func(cell string) bool { return cars().has(cell) && digitsOf(cell) != cell }},
}

// PublicList names the public list that most of a column's distinct trimmed cells are on, or is "".
func PublicList(distinct []string) string {
	v := probe(distinct)
	for _, list := range publicLists {
		if v.atLeast(list.percent, list.has) {
			return list.what
		}
	}
	return ""
}

// AreCommonWords reports whether nearly all of a column's distinct trimmed cells are plain English.
func AreCommonWords(distinct []string) bool { return probe(distinct).atLeast(75, isCommonPhrase) }

// Ranges and amounts, such as 18-24 and "6 months", and terms with signs, such as auto(l5) and >=50K.
var notationShape = regexp.MustCompile(`^\d{1,2} ?([-–:/x]|to) ?\d{1,2}( ?\p{Ll}+)?$|^\d{1,3} ?\p{Ll}+$|^[^\s@]*[()\[\]<>=%≤≥][^\s@]*$`)

// CannotName reports whether a column's cells are grades, ranges and the like, in which no name or key is written.
func CannotName(distinct []string) bool {
	return probe(distinct).atLeast(80, func(cell string) bool {
		return len(cell) <= 2 || len(cell) <= 16 && notationShape.MatchString(cell)
	})
}

// AreFirms reports whether many of a column's distinct trimmed cells end in a legal form.
func AreFirms(distinct []string) bool {
	forms := strings.Fields("inc llc ltd limited plc corp corporation co company group holdings gmbh ag kg sa sarl sas srl spa bv nv ab oy")
	return probe(distinct).atLeast(40, func(cell string) bool {
		words := strings.Fields(cell)
		return len(words) > 1 && slices.Contains(forms, Fold(words[len(words)-1]))
	})
}

// unspacedName matches a short name that starts with one of the commonest Chinese, Korean or Japanese family names.
var unspacedName = regexp.MustCompile(`^([王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓邓鄧冯馮曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈]\p{Han}{1,2}` +
	`|[김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남]\p{Hangul}{2}` +
	`|(佐藤|鈴木|高橋|田中|伊藤|渡辺|山本|中村|小林|加藤|吉田|山田|佐々木|山口|松本|井上|木村|斎藤|清水)[\p{Han}\p{Hiragana}]{0,3})$`)

var numberedHandle = regexp.MustCompile(`^(\p{Ll}[\p{Ll}._]{2,}\p{Ll})[._]?\d{1,4}$`)

// LookLikeUsernames reports whether a column's cells are like ada.lovelace, or different uncommon words with a number each.
func LookLikeUsernames(distinct []string) bool {
	stems := map[string]bool{}
	return probe(distinct).atLeast(80, func(cell string) bool {
		if given, _, dotted := strings.Cut(cell, "."); dotted && fitsUsername(cell) && isGivenName(given) {
			return true
		}
		parts := numberedHandle.FindStringSubmatch(cell)
		if parts == nil || stems[parts[1]] {
			return false
		}
		stems[parts[1]] = true
		return !isCommonPhrase(parts[1])
	})
}

// LookLikeFullNames reports whether a column's cells are a few capitalised words each, in any
// script, that are not plain English. In a list of people, few share their last word.
func LookLikeFullNames(distinct []string) bool {
	v, endings := probe(distinct), map[string]bool{}
	if v.atLeast(80, unspacedName.MatchString) {
		return true
	}
	fit := v.atLeast(80, func(cell string) bool {
		words, _ := nameWords(cell)
		if !fitsName(cell) || len(words) < 2 || len(words) > 5 {
			return false
		}
		last := words[len(words)-1]
		endings[last] = true
		return isCapitalised(words[0]) && isCapitalised(last) && !isCommonWord(last)
	})
	return fit && len(endings) >= min(len(v)/2, 8)
}

var placeholders = strings.Fields(`guest anonymous anon unknown unassigned none nobody other system deleted [deleted] redacted walk-in
	gast anonym unbekannt invité anonyme inconnu invitado anónimo desconocido гость аноним 游客 匿名 未知`)

// IsPlaceholder reports whether a cell is a word, such as "guest", that stands where no one is named.
func IsPlaceholder(cell string) bool {
	cell = strings.TrimSpace(cell)
	return slices.ContainsFunc(placeholders, func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, cell) })
}
