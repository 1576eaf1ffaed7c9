package personal

import (
	"slices"
	"strings"
)

// Sex is what a first name must suit. The zero value is not known.
type Sex int

// The sexes.
const (
	Male Sex = iota + 1
	Female
)

// sexPairs have the words for male and for female. They go in pairs, since M is a woman beside H.
var sexPairs = [][2]string{
	{"m male man men boy mr masculine", "f female woman women girl mrs ms miss feminine"},
	{"m männlich mann herr", "w weiblich frau"},
	{"h homme masculin", "f femme féminin"},
	{"h hombre homem", "m mujer mulher"},
	{"masculino maschio uomo", "femenino feminino femmina donna"},
	{"m man mężczyzna mand", "v vrouw k kobieta kvinna kvinde"},
	{"м муж мужской", "ж жен женский"},
	{"男 男性 남 남성", "女 女性 여 여성"},
}

// NamesSex reports whether a column's name says that it holds sexes.
func NamesSex(name string) bool {
	return readHeader(name).has("sex gender male female geschlecht sexe sexo sesso género geslacht płeć kön пол 性别 性別 성별")
}

// ReadSexes gives the sex that each of a column's distinct trimmed cells stands for, or nil if they are no sexes.
func ReadSexes(name string, distinct []string) map[string]Sex {
	const mostLevels = 8 // with other answers, and other spellings
	if len(distinct) > mostLevels || !NamesSex(name) && len(distinct) > 4 {
		return nil
	}
	const no, yes = "0 0.0 no n false f", "1 1.0 yes y true t"
	pairs := sexPairs
	switch h := readHeader(name); {
	case h.has("female"):
		pairs = [][2]string{{no, yes}}
	case h.has("male"):
		pairs = [][2]string{{yes, no}}
	case NamesSex(name):
		pairs = append(slices.Clip(pairs), [2]string{"1", "2"}) // ISO 5218
	}
	var oneSided map[string]Sex
	for _, pair := range pairs {
		sexes, both := readPair(pair, distinct)
		if both {
			return sexes
		}
		if oneSided == nil && len(sexes) == len(distinct) && NamesSex(name) {
			oneSided = sexes
		}
	}
	return oneSided
}

func readPair(pair [2]string, distinct []string) (sexes map[string]Sex, both bool) {
	sexes = map[string]Sex{}
	var seen [2]bool
	for _, cell := range distinct {
		word := strings.ToLower(strings.TrimSuffix(cell, "."))
		for side, words := range pair {
			if slices.Contains(strings.Fields(words), word) {
				sexes[cell], seen[side] = Male+Sex(side), true
			}
		}
	}
	return sexes, seen[0] && seen[1]
}
