package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/impugen/impugen/internal/random"
)

// A matcher gives rows their parents for one link. Each parent has as many places as it is to have children. A row draws
// a class of parent by the link's pairing, and takes a place of that class, among the parents that are in its scope.
type matcher struct {
	*generation
	link   *Link
	child  *Table
	own    *rows
	tests  constraints
	shared []int // places in the link's columns that an earlier link has set
	stream *random.Stream

	scopes            map[uint64]*scope
	nulls             int // places for rows without a parent
	nullClass         int
	room, parentClass map[int32]int // by parent
	listed            map[int32]int // its places in the scopes, some of which a repeat may have used
	quotas            [][]float64
	classRoom         []float64
}

// A scope is the parents that some rows may have, such as those of one tenant.
type scope struct {
	members []int32
	places  map[int][]int32 // by class
	classes []int
	matched []int // rows
}

func (g *generation) newMatcher(mk *maker, l *Link) *matcher {
	m := &matcher{generation: g, link: l, child: mk.Table, own: g.tables[l.Child], tests: mk.tests[l.Index], stream: random.New(g.key(matchStream, l.Index))}
	earlier := mk.Links[:slices.Index(mk.Links, l.Index)]
	m.shared = only(upTo(len(l.Columns)), func(place int) bool {
		j := l.Columns[place]
		return slices.ContainsFunc(earlier, func(k int) bool { return slices.Contains(g.Links[k].Columns, j) })
	})
	return m
}

// matchEarly returns the rows that can have no parent, with the cause.
func (g *generation) matchEarly(mk *maker, l *Link) map[int]string {
	m := g.newMatcher(mk, l)
	if l.Index != mk.Owner && l.Follows == nil {
		return m.matchAll()
	}
	left := map[int]string{}
	for row, parent := range g.parents[l.Index] {
		if l.Follows != nil {
			parent = int32(max(g.follow(l.Follows, row), noParent))
		}
		if !m.try(row, parent) {
			left[row] = m.cause(row)
		}
	}
	return left
}

func (g *generation) matchDeferred(mk *maker) error {
	for _, k := range mk.Links[len(g.early(mk.Table)):] {
		m := g.newMatcher(mk, g.Links[k])
		match := m.matchAll
		if m.link.Forest {
			match = m.growForest
		}
		for _, cause := range match() {
			return fmt.Errorf("%s closes a cycle of keys, and some new rows can have no parent that keeps %s", g.Describe(m.link), cause)
		}
	}
	return nil
}

func (m *matcher) matchAll() map[int]string {
	rows := len(m.own.cells)
	m.nulls = m.size(m.child, m.link.Nulls)
	if rows != m.size(m.child, m.child.Rows) {
		m.nulls = rows * m.link.Nulls / m.child.Rows
	}
	counts := apportion(m.places(m.link), rows-m.nulls, m.stream.Uint64())
	return m.match(m.inOrder(), upTo(len(counts)), counts)
}

// inOrder shuffles the rows, and sorts them along any locality. It keeps each of the owner's families together if its rows share parents.
func (m *matcher) inOrder() []int {
	var families [][]int
	pairing := m.link.Pairing
	if pairing.Repeat > 0 {
		families = only(m.families(m.child.Owner), func(family []int) bool { return family != nil })
	}
	for row := range m.own.cells {
		if pairing.Repeat == 0 || m.parents[m.child.Owner][row] < 0 {
			families = append(families, []int{row})
		}
	}
	families = pick(families, m.stream.Perm(len(families)))
	if pairing.Locality != nil {
		values := m.scale(m.child, pairing.Locality.Feature)
		slices.SortStableFunc(families, func(a, b []int) int { return cmp.Compare(values[a[0]], values[b[0]]) })
	}
	return slices.Concat(families...)
}

// match gives some rows their parents, from among some that have so many places each.
func (m *matcher) match(rows, parents, counts []int) (left map[int]string) {
	pairing := m.link.Pairing
	m.offer(parents, counts)
	classOf := m.classifier(m.child, pairing.ChildTraits, pairing.Children)
	classes, sizes := make([]int, len(rows)), make([]float64, len(pairing.Pairs))
	for k, row := range rows {
		classes[k] = classOf(row)
		sizes[classes[k]]++
	}
	m.quotas, left = pairing.Quotas(sizes, m.classRoom), map[int]string{}
	everyone := new(scope)
	for _, parent := range parents {
		everyone.members = append(everyone.members, int32(parent))
	}
	for k, row := range rows {
		s, known := m.scopes[m.scopeOfChild(row)]
		if !known {
			s = new(scope)
		}
		switch {
		case k > 0 && m.repeat(row, rows[k-1], classes[k]), m.takePlace(row, classes[k], s), m.takeAny(row, s):
			s.matched = append(s.matched, row)
		case m.takeAny(row, everyone), m.try(row, noParent):
		default:
			left[row] = m.cause(row)
		}
	}
	return left
}

func (m *matcher) offer(parents, counts []int) {
	pairing := m.link.Pairing
	classOf := m.classifier(m.Tables[m.link.Parent], pairing.ParentTraits, pairing.Parents)
	m.scopes, m.room, m.listed, m.parentClass = map[uint64]*scope{}, map[int32]int{}, map[int32]int{}, map[int32]int{}
	m.classRoom, m.nullClass = make([]float64, len(pairing.Pairs[0])), classOf(noParent)
	m.classRoom[m.nullClass] = float64(m.nulls)
	for k, row := range parents {
		parent, class, key := int32(row), classOf(row), m.scopeOfParent(row)
		if m.scopes[key] == nil {
			m.scopes[key] = &scope{places: map[int][]int32{}}
		}
		s := m.scopes[key]
		if !slices.Contains(s.classes, class) {
			s.classes = append(s.classes, class)
		}
		s.members, s.places[class] = append(s.members, parent), append(s.places[class], slices.Repeat([]int32{parent}, counts[k])...)
		m.room[parent], m.listed[parent], m.parentClass[parent] = counts[k], counts[k], class
		m.classRoom[class] += float64(counts[k])
	}
	for key, s := range m.scopes {
		for class, places := range s.places {
			if pairing.Locality != nil {
				s.places[class] = pairing.Locality.lineUp(places, random.New(random.Key(m.key(matchStream, m.link.Index), key, uint64(class))))
			}
		}
	}
}

func (m *matcher) scopeOfChild(row int) (key uint64) {
	for _, place := range m.shared {
		key = random.Key(key, hashOf(normal(m.own.shown[row][m.link.Columns[place]])))
	}
	for _, meeting := range m.link.Meets {
		key = random.Key(key, uint64(m.follow(meeting.FromChild, row)))
	}
	return key
}

func (m *matcher) scopeOfParent(row int) (key uint64) {
	for _, place := range m.shared {
		key = random.Key(key, hashOf(normal(m.tables[m.link.Parent].shown[row][m.link.To[place]])))
	}
	for _, meeting := range m.link.Meets {
		key = random.Key(key, uint64(m.follow(meeting.FromParent, row)))
	}
	return key
}

// try gives a row a parent, if its constraints allow. Otherwise the row's key is left unsettled.
func (m *matcher) try(row int, parent int32) bool {
	l := m.link
	if parent == noParent && l.OwnRoots {
		m.place(row, int32(row))
	} else if !m.place(row, parent) {
		return false
	}
	if m.tests.broken(m.own.shown[row]) != nil {
		return false
	}
	m.parents[l.Index][row] = parent
	m.tests.admit(m.own.shown[row])
	return true
}

// place writes a parent's key into a row. It fails if the row cannot name that parent.
func (m *matcher) place(row int, parent int32) bool {
	l, up := m.link, m.Tables[m.link.Parent]
	if parent == noParent {
		for place, j := range l.Columns {
			if !slices.Contains(m.shared, place) {
				m.own.set(row, j, m.child.Columns[j].Gap)
			}
		}
		return !m.required(l) && (l.Nulls > 0 || m.Catalog.System != "") && len(m.shared) < len(l.Columns)
	}
	theirs := m.tables[l.Parent].shown[parent]
	clashes := slices.ContainsFunc(m.shared, func(place int) bool {
		cell := m.own.shown[row][l.Columns[place]]
		return !m.child.Columns[l.Columns[place]].isGap(cell) && normal(cell) != normal(theirs[l.To[place]])
	})
	isSame := slices.ContainsFunc(l.Apart, func(other int) bool { return m.parents[other][row] == parent })
	if clashes || isSame || up.keyOf(theirs, l.To) == "" || up == m.child && int(parent) == row && !l.OwnRoots {
		return false
	}
	for place, j := range l.Columns {
		m.own.set(row, j, theirs[l.To[place]])
	}
	return true
}

func (m *matcher) cause(row int) string {
	broken := m.tests.broken(m.own.shown[row])
	if broken != nil {
		return broken.text
	}
	return "the key " + m.Describe(m.link)
}

// repeat takes the parent of the sibling before.
func (m *matcher) repeat(row, last, class int) bool {
	pairing, parent := m.link.Pairing, m.parents[m.link.Index][last]
	if pairing.Repeat == 0 || parent < 0 || m.room[parent] == 0 || m.stream.Float64() >= pairing.Repeat {
		return false
	}
	owners := m.parents[m.child.Owner]
	if owners[row] < 0 || owners[row] != owners[last] || m.scopeOfChild(row) != m.scopeOfParent(int(parent)) || !m.try(row, parent) {
		return false
	}
	m.use(parent, class, m.parentClass[parent])
	return true
}

func (m *matcher) use(parent int32, childClass, class int) {
	m.room[parent]--
	if parent == noParent {
		m.nulls--
	}
	m.quotas[childClass][class]--
	m.classRoom[class]--
}

// takePlace draws places until the row may have one. If none will do, it trades with a row that has its parent already.
func (m *matcher) takePlace(row, childClass int, s *scope) bool {
	const draws = 12
	for attempt := range draws {
		class, place := m.drawPlace(childClass, s, 1<<attempt)
		if class < 0 {
			return false
		}
		parent := int32(noParent)
		if place >= 0 {
			parent = s.places[class][place]
		}
		if m.try(row, parent) || attempt == draws-1 && m.trade(row, parent, s) {
			m.use(parent, childClass, class)
			m.unlist(s, class, place)
			return true
		}
	}
	return false
}

func (m *matcher) unlist(s *scope, class, place int) {
	places := s.places[class]
	if place >= 0 {
		m.listed[places[place]]--
		places[place] = places[len(places)-1]
		s.places[class] = places[:len(places)-1]
	}
}

// drawPlace returns a class of −1 if the scope is full, and a place of −1 for no parent. Places that are lined up are drawn from so many at their end.
func (m *matcher) drawPlace(childClass int, s *scope, reach int) (class, place int) {
	for {
		class = -1
		total := 0.0
		consider := func(c int) {
			if len(s.places[c]) == 0 && (c != m.nullClass || m.nulls == 0) {
				return
			}
			const spent = 1e-6 // of a class whose quota is used up, which is then chosen by its real pairs
			weight := max(m.quotas[childClass][c], spent*(spent+m.link.Pairing.Pairs[childClass][c]))
			total += weight
			if m.stream.Float64()*total <= weight {
				class = c
			}
		}
		for _, c := range s.classes {
			consider(c)
		}
		if !slices.Contains(s.classes, m.nullClass) {
			consider(m.nullClass)
		}
		places := s.places[class]
		if len(places) == 0 || class == m.nullClass && m.stream.Float64()*m.classRoom[class] < float64(m.nulls) {
			return class, -1
		}
		if m.link.Pairing.Locality == nil {
			reach = math.MaxInt
		}
		place = len(places) - 1 - m.stream.IntN(min(len(places), reach))
		parent := places[place]
		if m.stream.IntN(m.listed[parent]) < m.room[parent] {
			return class, place
		}
		m.unlist(s, class, place) // a repeat has used it
	}
}

// trade gives a parent to another row, whose own parent goes to this one.
func (m *matcher) trade(row int, parent int32, s *scope) bool {
	const tries = 100
	for range min(tries, len(s.matched)) {
		other := s.matched[m.stream.IntN(len(s.matched))]
		theirs := m.parents[m.link.Index][other]
		m.tests.release(m.own.shown[other])
		if m.try(other, parent) {
			if m.try(row, theirs) {
				return true
			}
			m.tests.release(m.own.shown[other])
		}
		m.try(other, theirs)
	}
	return false
}

// takeAny gives a parent more children than it was to have.
func (m *matcher) takeAny(row int, s *scope) bool {
	const tries = 100
	start := m.stream.IntN(cmp.Or(len(s.members), 1))
	for k := range min(tries, len(s.members)) {
		if m.try(row, s.members[(start+k)%len(s.members)]) {
			return true
		}
	}
	return false
}
