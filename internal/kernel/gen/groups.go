package main

// A group is several vectors that lie side by side in memory.

func (p *program) zeros(vectors int) []vec {
	group := make([]vec, vectors)
	for i := range group {
		group[i] = p.zero()
	}
	return group
}

func (p *program) loadGroup(from address, vectors int) []vec {
	group := make([]vec, vectors)
	for i := range group {
		group[i] = p.load(p.next(from, i), p.tail)
	}
	return group
}

func (p *program) storeGroup(to address, group []vec) {
	for i, v := range group {
		p.store(p.next(to, i), v, p.tail)
	}
}

// increaseGroup adds what is in memory to a group.
func (p *program) increaseGroup(group []vec, from address) {
	for i, v := range group {
		p.increase(v, p.load(p.next(from, i), p.tail))
	}
}
