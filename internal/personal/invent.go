package personal

import (
	"slices"
	"strings"
	"sync"

	"github.com/brianvoe/gofakeit/v7/data"

	"github.com/impugen/impugen/internal/random"
)

// inventory has the names of invented people, from the US census of 1990.
type inventory struct {
	given  map[Sex][]string
	family []string
}

// Family names are rare ones, so that a full name is hardly ever that of someone in the table.
var inventedNames = sync.OnceValue(func() inventory {
	const givenCount, commonFamilies = 200, 10_000
	unisex := strings.Fields(`terry willie chris dale jesse shawn francis alex ronnie corey sam gene angel jean kelly robin tracy kim
		shannon leslie jamie lynn marion dana stacy jessie andrea ashley michele carmen joan carol`)
	given := func(list string) []string {
		return slices.DeleteFunc(wordList(list)[:givenCount], func(name string) bool { return slices.Contains(unisex, name) })
	}
	return inventory{
		given:  map[Sex][]string{0: unisex[:26], Male: given("MaleNames"), Female: given("FemaleNames")},
		family: wordList("Surnames")[commonFamilies:],
	}
})

func capitalise(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// names gives different people different full names, until the pairs are used up.
func (who Identity) names() (given, family string) {
	stock := inventedNames()
	sex := who.Sex
	if sex == 0 && !who.HasSex {
		sex = Male + Sex(random.Key(who.Seed, who.Person)%2)
	}
	givens, families := stock.given[sex], uint64(len(stock.family))
	place := random.Shuffle(who.Person%families, families, who.Seed)
	lap := who.Person / families
	given = givens[(random.Key(who.Seed, place, 1)%families+lap)%uint64(len(givens))]
	return capitalise(given), capitalise(stock.family[place])
}

// A picker chooses words by a key. Each choice has a number of its own.
type picker uint64

func (p picker) pick(choice uint64, words []string) string {
	return words[random.Key(uint64(p), choice)%uint64(len(words))]
}

func (p picker) place(choice uint64) string {
	return capitalise(p.pick(choice, inventedNames().family))
}

func (p picker) town() string { return p.place(10) + p.pick(11, data.Address["street_suffix"]) }

var (
	remarkSubjects = strings.Split("the details|the request|this entry|the last step|the paperwork|the schedule|the first check|the update|the summary|the follow-up|one item|the next date", "|")
	remarkVerbs    = strings.Fields("confirm review check note update discuss record recheck approve revisit")
	remarkEndings  = strings.Split("when there is time|before the end of the week|at the next opportunity|as agreed earlier|once more|in the usual way|with the team|if anything changes|early next month|later today", "|")
)

// remark writes neutral sentences, of about so many bytes in all.
func (p picker) remark(length int) string {
	var text string
	for n := uint64(0); ; n += 3 {
		start := capitalise(p.pick(n, remarkVerbs)) + " " + p.pick(n+1, remarkSubjects)
		sentence := start + " " + p.pick(n+2, remarkEndings) + "."
		switch {
		case len(text)+len(sentence) <= length:
			text += sentence + " "
		case text == "":
			return start + "."
		default:
			return strings.TrimSpace(text)
		}
	}
}
