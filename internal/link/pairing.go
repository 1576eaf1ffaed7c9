package link

import (
	"cmp"
	"slices"

	"github.com/impugen/impugen/internal/link/block"
)

// A Pairing says which rows a foreign key joins, where that is not simply the owner.
type Pairing struct {
	*block.Model
	ChildTraits  []Trait `json:"child_traits,omitempty"`
	ParentTraits []Trait `json:"parent_traits,omitempty"`
	// Repeat is how often a row takes the parent of the sibling before it, while that has room, beyond chance.
	Repeat   float64   `json:"repeat,omitempty"`
	Locality *Locality `json:"locality,omitempty"`
}

// A Trait is a feature in bins.
type Trait struct {
	Feature
	Bins
}

const (
	maxPairs  = 50_000
	maxTraits = 12
)

// fitPairing learns from what is known of a child when it gets the key: its earlier parents, and its own cells if the link is deferred.
func (a *analysis) fitPairing(l *Link) {
	t, parent := a.Tables[l.Child], a.Tables[l.Parent]
	earlier := only(t.Links[:slices.Index(t.Links, l.Index)], func(k int) bool { return !a.Links[k].Deferred })
	ofChild := a.data.ancestorFeatures(t, earlier, 2)
	ofParent := append(a.data.ancestorFeatures(parent, a.early(parent), 1), Feature{Kind: presence})
	for _, j := range parent.usable() {
		ofParent = append(ofParent, Feature{Column: j})
	}
	for _, j := range only(t.usable(), func(int) bool { return l.Deferred }) {
		ofChild = append(ofChild, Feature{Column: j})
	}
	children := only(a.data.some(t, maxPairs), func(row int) bool { return a.data.parents[l.Index][row] != unknownParent })
	parents := make([]int, len(children))
	for k, row := range children {
		parents[k] = int(a.data.parents[l.Index][row])
	}
	childTraits, childBins := a.data.traits(t, ofChild, children)
	parentTraits, parentBins := a.data.traits(parent, ofParent, parents)
	keptOfChild, keptOfParent := strongest(childBins, parentBins), strongest(parentBins, childBins)
	l.Pairing = &Pairing{
		Model:       block.Fit(pick(childBins, keptOfChild), pick(parentBins, keptOfParent), len(children)),
		ChildTraits: pick(childTraits, keptOfChild), ParentTraits: pick(parentTraits, keptOfParent),
		Repeat: a.data.repeatShare(t, l),
	}
	if parent.Action == Generate && !l.Forest {
		l.Pairing.Locality = a.data.findLocality(l, ofChild, children)
	}
}

func pick[T any](items []T, places []int) (picked []T) {
	for _, k := range places {
		picked = append(picked, items[k])
	}
	return picked
}

func (d *data) traits(t *Table, features []Feature, rows []int) (traits []Trait, bins []block.Trait) {
	const parts, levels = 16, 200
	for _, f := range features {
		c, read := d.columnOf(t, f), d.reader(t, f).read
		cells := make([]string, len(rows))
		for k, row := range rows {
			cells[k] = read(row)
		}
		trait := Trait{f, newBins(c, cells, parts, levels)}
		traits, bins = append(traits, trait), append(bins, block.Trait{Bins: trait.ofAll(c, cells), Ordered: c.isQuantity()})
	}
	return traits, bins
}

// strongest picks the traits of one side that are most closely related to any of the other's.
func strongest(side, other []block.Trait) []int {
	scores := make([]float64, len(side))
	for k, trait := range side {
		for _, target := range other {
			scores[k] = max(scores[k], block.Dependence(trait.Bins, target.Bins, len(side)*len(other)))
		}
	}
	related := byScore(scores)
	return related[:min(len(related), maxTraits)]
}

// byScore lists the places of the positive scores, the greatest first.
func byScore(scores []float64) []int {
	related := only(upTo(len(scores)), func(k int) bool { return scores[k] > 0 })
	slices.SortStableFunc(related, func(p, q int) int { return cmp.Compare(scores[q], scores[p]) })
	return related
}

// classifier gives the class of a row of a table, or of noParent.
func (d *data) classifier(t *Table, traits []Trait, tree block.Tree) func(row int) int {
	var readers []featureReader
	var columns []*Column
	for _, trait := range traits {
		readers, columns = append(readers, d.reader(t, trait.Feature)), append(columns, d.columnOf(t, trait.Feature))
	}
	return func(row int) int {
		return tree.Class(func(k int) uint8 { return traits[k].of(columns[k], readers[k].read(row)) })
	}
}

// repeatShare is r in  P(the same parent as the sibling before) = r + (1 − r)·chance,  among the rows for which that parent has room.
func (d *data) repeatShare(t *Table, l *Link) float64 {
	if t.Owner < 0 || l.Deferred {
		return 0
	}
	parents, rows := d.parents[l.Index], float64(len(d.parents[l.Index]))
	sizes, used := map[int32]float64{}, map[int32]float64{}
	for _, parent := range parents {
		sizes[parent]++
	}
	var open, same, chance float64
	for _, family := range d.families(t.Owner) {
		for place, row := range family {
			last := parents[family[max(place-1, 0)]]
			if place > 0 && last >= 0 && used[last] < sizes[last] {
				open, same, chance = open+1, same+ones(parents[row] == last), chance+sizes[last]/rows
			}
			used[parents[row]]++
		}
	}
	if same-chance < leastEvidence {
		return 0
	}
	return (same - chance) / (open - chance)
}
