package link

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/table"
)

func TestAShop(t *testing.T) {
	real := shop(150)
	m := must(Fit(t.Context(), real, options(100, plan("tables: {products: {action: generate}}"))))
	made := generate(t, m, 2)
	t.Run("its keys and rules hold", func(t *testing.T) { checkShop(t, made) })
	t.Run("lookup tables are copied, and the others scaled", func(t *testing.T) {
		for name, times := range map[string]int{"categories": 1, "customers": 2, "products": 2} {
			if len(made[name].Rows) != times*len(real.Tables[name].Rows) {
				t.Errorf("%s has %d rows", name, len(made[name].Rows))
			}
		}
		if !reflect.DeepEqual(made["categories"].Rows, real.Tables["categories"].Rows) {
			t.Errorf("the categories are %q", made["categories"].Rows)
		}
	})
	t.Run("families are like the real ones", func(t *testing.T) {
		want, got := measureShop(t, real.Tables), measureShop(t, made)
		for name, x := range want {
			if math.Abs(got[name]-x) > 0.2*x {
				t.Errorf("%s is %.2f, and in the source %.2f", name, got[name], x)
			}
		}
	})
	t.Run("nobody real is in it", func(t *testing.T) {
		text := fmt.Sprint(made["customers"].Rows, made["orders"].Rows)
		if strings.Contains(text, "mail.test") || strings.Contains(text, " fax ") {
			t.Error("a real address, or one person's level, is in the output")
		}
	})
	t.Run("a saved model gives the same rows at any thread count", func(t *testing.T) {
		var file bytes.Buffer
		if err := m.Write(&file); err != nil || !IsModel(file.Bytes()) {
			t.Fatal(err)
		}
		_, err := engine.Read(bytes.NewReader(file.Bytes()))
		wantError(t, err, "the model of a database")
		again := table.Tables{}
		must(must(Read(&file)).Generate(t.Context(), again, GenerateOptions{Scale: 2, Seed: 1, Threads: 5}))
		for name := range made {
			if !reflect.DeepEqual(made[name].Rows, again[name].Rows) {
				t.Errorf("%s differs", name)
			}
		}
	})
	t.Run("it is made in pieces", func(t *testing.T) {
		defer func(old int) { pieceRows = old }(pieceRows)
		pieceRows = 1
		checkShop(t, generate(t, m, 2.5))
		checkShop(t, generate(t, m, 0.05))
	})
}

func checkShop(t *testing.T, db table.Tables) {
	t.Helper()
	customers, products, orders := by(t, db["customers"], "id"), by(t, db["products"], "product_id"), by(t, db["orders"], "order_id")
	by(t, db["lines"], "order_id", "product_id")
	totals, lines := map[string]float64{}, map[string]int{}
	for _, line := range records(db["lines"]) {
		id := line["order_id"]
		lines[id]++
		totals[id] += value(line["price"]) * value(line["quantity"])
		if orders[id] == nil || line["price"] != products[line["product_id"]]["price"] || line["line"] != fmt.Sprint(lines[id]) {
			t.Fatalf("line %v", line)
		}
	}
	for id, order := range orders {
		c := customers[order["customer_id"]]
		isTheirs := order["contact"] == c["email"] && order["ship_name"] == c["first_name"]+" "+c["last_name"]
		if !isTheirs || order["placed"] < c["joined"] || math.Abs(value(order["total"])-totals[id]) > 0.006 {
			t.Fatalf("order %v of %v, whose lines add up to %.2f", order, c, totals[id])
		}
	}
}

func measureShop(t *testing.T, db table.Tables) map[string]float64 {
	sums, counts := map[string]float64{}, map[string]float64{}
	add := func(name string, x float64) { sums[name], counts[name] = sums[name]+x, counts[name]+1 }
	customers, orders, weights := by(t, db["customers"], "id"), by(t, db["orders"], "order_id"), map[string][]float64{}
	for _, order := range records(db["orders"]) {
		weights[order["customer_id"]] = append(weights[order["customer_id"]], value(order["weight"]))
	}
	for id, c := range customers {
		add("orders of a "+c["tier"]+" customer", float64(len(weights[id])))
		add("share without orders", ones(len(weights[id]) == 0))
		if len(weights[id]) > 1 {
			add("share of siblings within 7 of each other", ones(math.Abs(weights[id][0]-weights[id][1]) < 7))
		}
	}
	for _, line := range records(db["lines"]) {
		add("price for a "+customers[orders[line["order_id"]]["customer_id"]]["tier"]+" customer", value(line["price"]))
	}
	for name := range sums {
		sums[name] /= counts[name]
	}
	return sums
}

func TestALargeSourceIsSampledByWholeFamilies(t *testing.T) {
	defer func(old struct{ rows, cells, whole int }) { sampleLimits = old }(sampleLimits)
	sampleLimits.rows, sampleLimits.whole = 1500, 100
	real := shop(600)
	m := must(Fit(t.Context(), real, options(5, plan("tables: {products: {action: generate}}"))))
	learned := m.table("orders").profile.Schema.Rows
	if m.Parts < 3 || 2*learned > len(real.Tables["orders"].Rows) || len(m.table("orders").Sums) != 1 {
		t.Fatalf("%d parts, %d orders learned, sums %v", m.Parts, learned, m.table("orders").Sums)
	}
	made := generate(t, m, 1)
	checkShop(t, made)
	for name, rows := range real.Tables {
		got, want := float64(len(made[name].Rows)), float64(len(rows.Rows))
		if math.Abs(got-want) > 0.03*want {
			t.Errorf("%s has %v rows, and the source %v", name, got, want)
		}
	}
}

// firm has a cycle, a tree, two keys to one table, a composite key that overlaps another, and rows of one of two kinds of parent.
func firm() source {
	s, r := newSource()
	staff := 0
	for unit := 1; unit <= 30; unit++ {
		tenant, head := unit%6+1, staff+1
		s.add("units", "tenant id head_id budget", tenant, unit, head, r.IntN(900))
		for k := range 2 + r.IntN(6) {
			staff++
			boss := ""
			if k > 0 {
				boss = fmt.Sprint(head + r.IntN(min(k, 2)))
			}
			s.add("staff", "id tenant unit_id boss_id pay badge", staff, tenant, unit, boss, 90-10*min(k, 2)+r.IntN(9), 100+3*staff)
		}
	}
	for id := range 300 {
		pair, kind := r.Perm(staff), [2]any{"", ""}
		kind[id%2] = 1 + r.IntN(30)
		s.add("letters", "id sender receiver about_unit about_staff", id+1, pair[0]+1, pair[1]+1, kind[0], kind[1])
	}
	s.defined["units"] = table.Definition{
		PrimaryKey: []string{"tenant", "id"}, Unique: []table.Unique{{Columns: []string{"head_id"}}, {Columns: []string{"id"}}},
		ForeignKeys: []table.ForeignKey{{Columns: []string{"head_id"}, Parent: "staff"}},
	}
	s.defined["staff"] = table.Definition{
		PrimaryKey: []string{"id"}, Unique: []table.Unique{{Columns: []string{"badge"}}},
		ForeignKeys: []table.ForeignKey{{Columns: []string{"tenant", "unit_id"}, Parent: "units"}, {Columns: []string{"boss_id"}, Parent: "staff"}},
	}
	s.defined["letters"] = table.Definition{Checks: []string{"(about_unit IS NULL) <> (about_staff IS NULL)"}, ForeignKeys: []table.ForeignKey{
		{Columns: []string{"sender"}, Parent: "staff"}, {Columns: []string{"receiver"}, Parent: "staff"},
		{Columns: []string{"about_unit"}, Parent: "units", To: []string{"id"}}, {Columns: []string{"about_staff"}, Parent: "staff"},
	}}
	return s
}

func TestCyclesTreesAndCompositeKeys(t *testing.T) {
	made := generate(t, must(Fit(t.Context(), firm(), options(30, engine.ColumnOptions{}))), 3)
	units, staff := by(t, made["units"], "id"), by(t, made["staff"], "id")
	by(t, made["units"], "head_id")
	by(t, made["staff"], "badge")
	for _, unit := range units {
		if staff[unit["head_id"]]["unit_id"] != unit["id"] {
			t.Errorf("the head of %v is %v", unit, staff[unit["head_id"]])
		}
	}
	for _, member := range staff {
		above := member
		for steps := 0; above != nil && above["boss_id"] != "" && steps < 5; steps++ {
			above = staff[above["boss_id"]]
		}
		if above == nil || above["boss_id"] != "" || units[member["unit_id"]]["tenant"] != member["tenant"] {
			t.Fatalf("%v leads to %v", member, above)
		}
	}
	for _, letter := range records(made["letters"]) {
		isAboutOne := (units[letter["about_unit"]] == nil) != (staff[letter["about_staff"]] == nil)
		if !isAboutOne || letter["sender"] == letter["receiver"] || staff[letter["sender"]] == nil || staff[letter["receiver"]] == nil {
			t.Fatal(letter)
		}
	}
	if len(units) != 90 || len(made["letters"].Rows) != 900 {
		t.Errorf("%d units and %d letters", len(units), len(made["letters"].Rows))
	}
}

func TestOneParentsChildrenStayClose(t *testing.T) {
	s, r := newSource()
	for id := range 200 {
		s.add("games", "id year", id+1, 1900+id/2)
		s.add("players", "id height", id+1, 160+r.IntN(40))
		for range 4 {
			s.add("goals", "game_id player_id", id+1, min(max(id+r.IntN(7)-3, 0), 199)+1)
		}
	}
	made := generate(t, must(Fit(t.Context(), s, options(5, plan("tables: {games: {action: generate}}")))), 1)
	games, last, apart, pairs := by(t, made["games"], "id"), map[string]float64{}, 0.0, 0.0
	for _, goal := range records(made["goals"]) {
		year := value(games[goal["game_id"]]["year"])
		if before, ok := last[goal["player_id"]]; ok {
			apart, pairs = apart+math.Abs(year-before), pairs+1
		}
		last[goal["player_id"]] = year
	}
	if apart/pairs > 8 { // and about 33 if they were unrelated
		t.Errorf("a player's goals are %.1f years apart", apart/pairs)
	}
}

func TestFillingUsesParentsChildrenAndRules(t *testing.T) {
	real, gaps := shop(150), shop(150)
	hide := func(name string, column, every int) {
		for i := every / 2; i < len(gaps.Tables[name].Rows); i += every {
			gaps.Tables[name].Rows[i][column] = ""
		}
	}
	hide("customers", 4, 4) // the tier, which only the orders tell
	hide("orders", 2, 9)    // a copy of a personal field
	hide("orders", 4, 7)    // a date
	hide("orders", 6, 5)    // the weight, which only the siblings tell
	hide("orders", 7, 11)   // a sum
	hide("lines", 4, 13)    // a factor of it
	filled, fit := table.Tables{}, options(150, engine.ColumnOptions{})
	fit.ImputeOnly, fit.OwnGapsOnly, fit.Training.Sampler = true, true, "median"
	must(FitAndImpute(t.Context(), filled, gaps, fit, ImputeOptions{}))
	checkShop(t, filled)
	wrong, hidden := map[string]float64{}, map[string]float64{}
	for name, truth := range real.Tables {
		for i, row := range truth.Rows {
			for j, cell := range row {
				got, column := filled[name].Rows[i][j], truth.Columns[j].Name
				if gaps.Tables[name].Rows[i][j] != "" && got != cell || got == "" {
					t.Fatalf("%s row %d: %s is %q, and was %q", name, i, column, got, cell)
				} else if gaps.Tables[name].Rows[i][j] == "" {
					hidden[column]++
					wrong[column] += ones(got != cell && !(column == "weight" && math.Abs(value(got)-value(cell)) < 4))
				}
			}
		}
	}
	for _, column := range []string{"tier", "weight", "quantity"} {
		share := wrong[column] / hidden[column]
		if share > 0.25 {
			t.Errorf("%.0f%% of the fills of %s are wrong", 100*share, column)
		}
	}
}

func TestDeclaredRulesHold(t *testing.T) {
	columns := engine.ColumnOptions{DropRules: []string{"all"}, Rules: []string{
		"orders.placed >= customers.joined", "orders.total == sum(lines.price * lines.quantity)", "lines.price == products.price", "customers.email == orders.contact",
	}}
	checkShop(t, generate(t, must(Fit(t.Context(), shop(80), options(5, columns))), 1))
	for text, want := range map[string]string{
		"orders.placed >= clients.joined":      "does not name columns of one table",
		"orders.total == sum(lines.quantity)":  "is broken by",
		"orders.placed < customers.joined":     "is broken by",
		"orders.ship_name != customers.tier":   "ship_name",
		"lines.quantity <= orders.total + 100": "is a sum",
	} {
		_, err := Fit(t.Context(), shop(80), options(5, engine.ColumnOptions{Rules: []string{text}}))
		wantError(t, err, want)
	}
}

func TestACheckThatCannotBeHonouredStopsTheRunBeforeTraining(t *testing.T) {
	for sql, want := range map[string]string{
		"email LIKE '%@mail.test'": `the invented values of column "email"`,
		"is_valid(joined, tier)":   "cannot evaluate is_valid()",
		"is_valid(tier)":           "", // its cells are all real ones
		"email LIKE '%_@_%'":       "",
	} {
		s, trained := shop(60), false
		s.defined["customers"] = table.Definition{Checks: []string{sql}}
		fit := options(1, engine.ColumnOptions{})
		fit.Progress = func(p Progress) { trained = trained || p.Stage == "fitting" }
		if want == "" {
			must(Inspect(t.Context(), s, fit))
			continue
		}
		_, err := Fit(t.Context(), s, fit)
		wantError(t, err, want)
		if trained {
			t.Errorf("%s: training started", sql)
		}
		must(Inspect(t.Context(), s, options(1, plan("tables: {customers: {checks: false}}"))))
	}
}

func describeLinks(m *Model) (links []string) {
	for _, l := range m.Links {
		links = append(links, m.Describe(l))
	}
	slices.Sort(links)
	return links
}

func TestKeysAreFoundFromNamesAndValues(t *testing.T) {
	s, r := newSource()
	for i := range 40 {
		s.add("tbl_Employees", "EmployeeID ReportsTo Age", i+1, []any{"NA", 1 + r.IntN(i+1)/2}[min(i, 1)], 20+r.IntN(20))
		s.add("countries", "iso name", fmt.Sprintf("%c%c", 'A'+i/8, 'A'+i%8), fmt.Sprint("Land of ", i))
		s.add("order lines", "id size", i+1, r.IntN(30)+1)
		s.add("lines", "id colour", i+1, r.IntN(30)+1)
	}
	for i := range 6000 {
		s.add("events", "id approved_by shipped_to order_line_id employee_id quantity", i+1, 1+r.IntN(9), fmt.Sprintf("A%c", 'A'+r.IntN(8)), fmt.Sprint(1+r.IntN(40), ".0"), 500+r.IntN(40), 1+r.IntN(9))
	}
	a := newAnalysis(t.Context(), s, Options{})
	want := []string{"events.approved_by → tbl_Employees", "events.order_line_id → order lines", "events.shipped_to → countries", "tbl_Employees.ReportsTo → tbl_Employees"}
	if err := a.readKeys(); err != nil || !slices.Equal(describeLinks(a.Model), want) {
		t.Errorf("found %q, %v", describeLinks(a.Model), err)
	}
}

func TestATableThatMayHoldPeopleIsNeverCopied(t *testing.T) {
	s, r := newSource()
	for i := range 12 {
		full := firstNames[i] + " " + lastNames[i]
		s.add("colours", "id name", i, strings.Fields("red green blue black white brown pink grey yellow orange purple gold")[i])
		s.add("t1", "id x y", i, r.IntN(90), r.Float64())
		s.add("t2", "id label", i, full)
		s.add("doctors", "id grade", i, i%3)
		s.add("stores", "id manager", i, full)
		s.add("branches", "id contact", i, fmt.Sprint("desk", i, "@bank.test"))
	}
	for i := range 200 {
		s.add("facts", "colour_id t1_id t2_id doctor_id store_id branch_id", i%12, r.IntN(12), r.IntN(12), r.IntN(12), r.IntN(12), r.IntN(12))
	}
	m := must(Inspect(t.Context(), s, options(1, engine.ColumnOptions{})))
	for _, own := range m.Tables {
		if (own.Action == Copy) != (own.Name == "colours") || len(m.Links) != 6 {
			t.Errorf("%s: %s, with %d links", own.Name, own.Action, len(m.Links))
		}
	}
}

func TestThePlan(t *testing.T) {
	s := shop(60)
	written := must(must(Inspect(t.Context(), s, options(1, engine.ColumnOptions{}))).Plan())
	edited := strings.Replace(string(written), "contact == customers.email: true", "contact == customers.email: false", 1)
	m := must(Inspect(t.Context(), s, options(1, plan(edited))))
	orders := m.table("orders")
	if len(m.Links) != 4 || !orders.Copies[0].Off || orders.Sums[0].Off || m.table("categories").Action != Copy {
		t.Errorf("the plan\n%s\ngave the links %q", edited, describeLinks(m))
	}
	made := generate(t, must(Fit(t.Context(), s, options(1, plan("tables: {lines: {action: skip}, orders: {links: []}}")))), 1)
	if len(made["lines"].Rows) != 0 || len(made["lines"].Columns) != 5 {
		t.Errorf("a skipped table is %v", made["lines"])
	}
	for text, want := range map[string]string{
		"tables:\n  lines:\n    action: drop":                   `line 3: table "lines": the action is`,
		"tables:\n  line: {}":                                   "no such table",
		"tables:\n  lines:\n    links: [order_id -> order]":     `there is no table "order"`,
		"tables:\n  lines:\n    columns:\n      qty: {kind: x}": "line 4",
		"tables:\n  orders: {action: copy}":                     `table "orders" cannot be copied`,
		"columns: {}":                                           "not the plan of a database",
	} {
		_, err := Inspect(t.Context(), s, options(1, plan(text)))
		wantError(t, err, want)
	}
}
