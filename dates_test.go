package impugen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

func wantRows(t *testing.T, what, csv string, holds func(row []string) bool) {
	t.Helper()
	var lines []string
	for _, row := range parse(csv).Rows {
		lines = append(lines, strings.Join(row, ","))
	}
	wantAll(t, lines, "possible, "+what, func(line string) bool { return holds(strings.Split(line, ",")) })
}

func partsOf(at time.Time) []string {
	shift := map[bool]string{true: "day", false: "night"}[at.Hour() >= 6 && at.Hour() < 22]
	weekday := strings.Fields("So Mo Di Mi Do Fr Sa")[at.Weekday()]
	return []string{at.Format(time.DateTime), at.Format(time.DateOnly), fmt.Sprint(at.Year()), fmt.Sprint(int(at.Month())), weekday, shift}
}

func TestColumnsAndCodesAgreeWithTheirDate(t *testing.T) {
	source := csvOf("ref,at,day,year,month,weekday,shift", 400, func(i int, r *rand.Rand) string {
		at := monday(0).Add(time.Duration(r.IntN(900*24*60)) * time.Minute)
		cells := partsOf(at)
		if i%3 == 0 {
			cells[r.IntN(len(cells))] = ""
		}
		return fmt.Sprintf("%d/%s,%s", i+1, at.Format("2006"), strings.Join(cells, ","))
	})
	model := reloaded(t, fit(t, source, quick))
	agrees := func(row []string) bool {
		return slices.Equal(row[1:], partsOf(timeOf(row[1]))) && strings.HasSuffix(row[0], "/"+row[3])
	}
	out, _ := generate(t, model, impugen.GenerateOptions{Rows: 300, Complete: true})
	wantRows(t, "generated", out, agrees)
	out, _ = generate(t, model, impugen.GenerateOptions{Rows: 30, Complete: true, Where: []string{`weekday == "Sa" and hour(at) == 23`}})
	wantRows(t, "on a condition", out, func(row []string) bool { return agrees(row) && row[5] == "Sa" && timeOf(row[1]).Hour() == 23 })
	for _, estimate := range []string{"median", "draw"} {
		out, _ = impute(t, model, source+"401/2021,,,,,,\n402/2023,,,,,Di,night\n", impugen.ImputeOptions{Estimate: estimate})
		wantRows(t, estimate, out, agrees)
	}
}

func TestFakeKeysAgreeWithTheirDate(t *testing.T) {
	source := csvOf("order_no,placed,amount", 300, func(i int, r *rand.Rand) string {
		placed := monday(i / 3 * 9)
		return fmt.Sprintf("SO-%d-%05d,%s,%d", placed.Year(), i/3, placed.Format(time.DateOnly), r.IntN(100))
	})
	out, _ := generate(t, reloaded(t, fit(t, source, quick)), impugen.GenerateOptions{})
	wantRows(t, "generated", out, func(row []string) bool { return row[0][3:7] == row[1][:4] && !strings.Contains(source, row[0]) })
}

func yearsBetween(born, on time.Time) string {
	return fmt.Sprint((int(number(on.Format("20060102"))) - int(number(born.Format("20060102")))) / 10000)
}

func TestAnAgeAgreesWithItsBirthDateHoweverThatIsProtected(t *testing.T) {
	census := monday(200)
	source := csvOf("patient_id,dob,age_then,admitted,age,left,nights", 450, func(i int, r *rand.Rand) string {
		born := monday(-7000 - rand.New(rand.NewPCG(uint64(i/3), 0)).IntN(20000))
		admitted, nights := monday(r.IntN(1500)), 1+r.IntN(12)
		return fmt.Sprintf("P%d,%s,%s,%s,%s,%s,%s", 1000+i/3, born.Format(time.DateOnly), yearsBetween(born, census), admitted.Format(time.DateOnly),
			orGap(r, 10, yearsBetween(born, admitted)), admitted.AddDate(0, 0, nights).Format(time.DateOnly), orGap(r, 10, nights))
	})
	agrees := func(row []string) bool {
		born, admitted := timeOf(row[1]), timeOf(row[3])
		then := row[2] == yearsBetween(born, census.AddDate(0, 0, -7)) || row[2] == yearsBetween(born, census.AddDate(0, 0, 7)) // the source leaves a few days open
		return then && row[4] == yearsBetween(born, admitted) && admitted.AddDate(0, 0, int(number(row[6]))).Equal(timeOf(row[5]))
	}
	for name, options := range map[string]impugen.FitOptions{
		"blurred":   quick,
		"shareable": {Steps: 5, Shareable: true},
		"personal":  {Steps: 5, Columns: impugen.ColumnOptions{Personal: []string{"dob"}}},
	} {
		model := reloaded(t, fit(t, source, options))
		out, _ := generate(t, model, impugen.GenerateOptions{Rows: 200, Complete: true})
		born := map[string]string{}
		wantRows(t, name, out, func(row []string) bool {
			earlier := born[row[0]]
			born[row[0]] = row[1]
			return agrees(row) && (earlier == "" || earlier == row[1])
		})
		out, _ = impute(t, model, source, impugen.ImputeOptions{})
		wantRows(t, name+", filled", out, agrees)
	}
}

func TestADaySuitsTheMonthBesideIt(t *testing.T) {
	source := csvOf("year,month,day,x", 200, func(_ int, r *rand.Rand) string {
		return monday(r.IntN(1500)).Format("2006,Jan,2") + fmt.Sprint(",", r.IntN(1000))
	})
	out, _ := generate(t, fit(t, source, quick), impugen.GenerateOptions{Rows: 1000})
	wantRows(t, "generated", out, func(row []string) bool {
		_, err := time.Parse("2006 Jan 2", strings.Join(row[:3], " "))
		return err == nil
	})
}

func TestDurationsAndOrderedLevelsKeepTheirMeaningInConditions(t *testing.T) {
	source := parse(csvOf("micros,clock,pandas,lap,grade,before,after", 200, func(_ int, r *rand.Rand) string {
		s, sizes := 60*r.IntN(3000), []string{"small", "medium", "large"}
		return fmt.Sprintf("%d,%d:%02d:00,%d days %02d:%02d:00,00:%02d:00,%d,%s,%s",
			s*1e6, r.IntN(50), r.IntN(60), r.IntN(3), r.IntN(24), r.IntN(60), r.IntN(60), 1+r.IntN(3), sizes[r.IntN(3)], sizes[1+r.IntN(2)])
	}))
	source.Columns[0].Type, source.Columns[0].Native = table.Integer, "arrow duration[us] "
	for j, levels := range map[int][]string{4: {"3", "2", "1"}, 5: {"small", "medium", "large"}, 6: {"small", "medium", "large"}} {
		source.Columns[j].Categorical, source.Columns[j].Levels = true, levels
	}
	model := must(impugen.Fit(t.Context(), source.Reader(), quick))
	for condition, holds := range map[string]func(row []string) bool{
		`micros > hours(40)`:         func(row []string) bool { return number(row[0]) > 40*3600e6 },
		`micros == "1:30:00"`:        func(row []string) bool { return row[0] == "5400000000" },
		`2 * micros >= days(3)`:      func(row []string) bool { return number(row[0]) >= 36*3600e6 },
		`clock < "5h"`:               func(row []string) bool { return number(strings.Split(row[1], ":")[0]) < 5 },
		`micros > clock + hours(20)`: func(row []string) bool { return number(row[0]) > (20+number(strings.Split(row[1], ":")[0]))*3600e6 },
		`pandas >= days(2)`:          func(row []string) bool { return strings.HasPrefix(row[2], "2 days ") },
		`lap < minutes(10)`:          func(row []string) bool { return row[3] < "00:10:00" },
		`grade > "2"`:                func(row []string) bool { return row[4] == "1" },
		`before >= "medium"`:         func(row []string) bool { return row[5] != "small" },
		`before >= after`:            func(row []string) bool { return row[5] == "large" || row[5] == row[6] },
	} {
		out, _ := generate(t, model, impugen.GenerateOptions{Rows: 30, Where: []string{condition}})
		wantRows(t, condition, out, holds)
	}
}

func TestCodesSharesAndSignsAgreeWithTheirRow(t *testing.T) {
	source := csvOf("ticket,site,opened,tries,won,bias,shrunk", 400, func(i int, r *rand.Rand) string {
		site, opened, tries, bias := []string{"LON", "NY", "OSLO"}[r.IntN(3)], monday(r.IntN(900)), 1+r.IntN(9), r.NormFloat64()
		if i%3 == 0 { // too rare to be shown
			site = fmt.Sprintf("X%c%c", 'A'+i%26, 'A'+i/26)
		}
		return fmt.Sprintf("T-%s-%s-%04d,%s,%s,%d,%.3f,%.2f,%.2f", site, opened.Format("0601"), i, site, opened.Format(time.DateOnly),
			tries, float64(r.IntN(tries+1))/float64(tries), bias, bias*r.ExpFloat64())
	})
	out, _ := generate(t, reloaded(t, fit(t, source, quick)), impugen.GenerateOptions{})
	wantRows(t, "generated", out, func(row []string) bool {
		wins := number(row[3]) * number(row[4])
		return strings.HasPrefix(row[0], "T-"+row[1]+"-"+timeOf(row[2]).Format("0601")+"-") && !strings.Contains(row[0], "-X") &&
			math.Abs(wins-math.Round(wins)) < 0.005 && number(row[5])*number(row[6]) >= 0
	})
}

func TestATotalExceedsItsPartsOnlyByTheUsualAmounts(t *testing.T) {
	source := csvOf("fare,tip,toll,fee,total,firm", 500, func(_ int, r *rand.Rand) string {
		fare, tip, toll, fee := 50*(10+r.IntN(60)), r.IntN(2)*r.IntN(500), 600*(r.IntN(8)/7), 275*r.IntN(2)
		firm := r.IntN(3)
		total := fare + tip + toll + fee*min(firm, 1) // firm a counts the fee in the fare
		return fmt.Sprintf("%.2f,%.2f,%.2f,%s,%.2f,%c", float64(fare)/100, float64(tip)/100, float64(toll)/100, orGap(r, 10, float64(fee)/100), float64(total)/100, 'a'+firm)
	})
	out, _ := generate(t, fit(t, source, quick), impugen.GenerateOptions{})
	wantRows(t, "generated", out, func(row []string) bool {
		cents := math.Round(100 * (number(row[4]) - number(row[0]) - number(row[1]) - number(row[2])))
		charged := row[3] != "0" && row[5] != "a"
		return cents == 0 && (!charged || row[3] == "") || cents == 275 && charged
	})
}

func TestLooselyRelatedDatesAndAmountsGetNoRule(t *testing.T) {
	const tables = 100
	var wrong []string
	for seed := range tables {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		source := csvOf("code,start,end,length,years,busy,games,rate,gain,profit,cost,tip,bill", int(30*math.Pow(8, r.Float64())), func(i int, _ *rand.Rand) string {
			day, days, gain, cost, tip := r.IntN(3000), 200+100*r.NormFloat64(), r.NormFloat64(), 30*r.ExpFloat64(), r.IntN(4)
			start := monday(day).Add(time.Duration(r.IntN(1440)) * time.Minute)
			return fmt.Sprintf("%c-%d,%s,%s,%.0f,%.0f,%t,%d,%.2f,%.2f,%.2f,%.2f,%d,%.2f", 'A'+r.IntN(3), 2000+i, start.Format(time.DateTime),
				monday(day+int(days)).Format(time.DateOnly), days+2*r.NormFloat64(), float64(3000-day)/365+r.NormFloat64()/3,
				isWorkday(start.Format(time.DateOnly)) != (r.IntN(8) == 0), 1+r.IntN(60), r.Float64(), gain, gain+r.NormFloat64()/10, cost, tip, cost+float64(tip)+r.Float64())
		})
		for _, rule := range must(impugen.Inspect(t.Context(), reader(source), impugen.InspectOptions{})).Rules {
			if !rule.Dropped && regexp.MustCompile(`(year|month|day|hour|minute|second|week|age|of|dated)s?\(| in \[|>= 0`).MatchString(rule.Text) {
				wrong = append(wrong, fmt.Sprint(seed, ": ", rule.Text))
			}
		}
	}
	t.Log(wrong)
	if 100*len(wrong) > tables {
		t.Errorf("%d false rules in %d tables", len(wrong), tables)
	}
}
