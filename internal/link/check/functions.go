package check

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// A function takes from least to most arguments.
type function struct {
	least, most int
	call        func(args []value) value
}

const many = math.MaxInt

// strict makes a function that gives null for any null.
func strict(least, most int, call func(args []value) value) function {
	return function{least, most, func(args []value) value {
		if slices.Contains(args, null) {
			return null
		}
		return call(args)
	}}
}

func comparing(holds ...int) function {
	return strict(2, 2, func(a []value) value { return truthOf(slices.Contains(holds, compare(a[0], a[1]))) })
}

func arithmetic(operator byte) function {
	return strict(2, 2, func(a []value) value { return calculate(operator, a[0], a[1]) })
}

func ofText(call func(string) value) function {
	return strict(1, 1, func(a []value) value { return call(a[0].String()) })
}

func ofNumber(call func(float64) float64) function {
	return strict(1, 1, func(a []value) value { return value{kind: a[0].quantity().kind, number: call(a[0].quantity().number)} })
}

// logic is AND where a false argument decides, and OR where a true one does.
func logic(decides func(value) bool, decision bool) function {
	return function{0, many, func(a []value) value {
		switch {
		case slices.ContainsFunc(a, decides):
			return truthOf(decision)
		case slices.Contains(a, null):
			return null
		}
		return truthOf(!decision)
	}}
}

func trimming(trim func(s, cut string) string) function {
	return strict(1, 2, func(a []value) value { return textOf(trim(a[0].String(), append(a, textOf(" "))[1].String())) })
}

func matching(toRegexp func(pattern string) string) function {
	var compiled sync.Map
	return strict(2, 2, func(a []value) value {
		known, ok := compiled.Load(a[1].text)
		if !ok {
			known, _ = regexp.Compile(toRegexp(a[1].String()))
			compiled.Store(a[1].text, known)
		}
		pattern := known.(*regexp.Regexp)
		return truthOf(pattern != nil && pattern.MatchString(a[0].String()))
	})
}

var (
	likeSigns = strings.NewReplacer(`\\%`, "%", `\\_`, "_", "%", ".*", "_", ".")
	globSigns = regexp.MustCompile(`(?s)\[\^?.[^\]]*\]|.`)
)

func likeRegexp(pattern string) string {
	return "(?s)^" + likeSigns.Replace(regexp.QuoteMeta(pattern)) + "$"
}

func globRegexp(pattern string) string {
	return "(?s)^" + globSigns.ReplaceAllStringFunc(pattern, func(part string) string {
		if len(part) > 1 && part[0] == '[' {
			return part
		}
		return cmp.Or(map[string]string{"*": ".*", "?": "."}[part], regexp.QuoteMeta(part))
	}) + "$"
}

func countNulls(a []value) int {
	return len(a) - len(slices.DeleteFunc(a, func(v value) bool { return v == null }))
}

// substring counts from 1, and from the end if the start is negative.
func substring(s string, start, length int) value {
	runes := []rune(s)
	if start < 0 {
		start += len(runes) + 1
	}
	from := min(max(start-1, 0), len(runes))
	return textOf(string(runes[from:min(max(start-1+length, from), len(runes))]))
}

func ofMoment(call func(value) value) function {
	return strict(1, 1, func(a []value) value {
		v := a[0].asMoment()
		if v.kind == moment {
			return call(v)
		}
		return null
	})
}

func formatting(layout string) function {
	return ofMoment(func(v value) value { return textOf(time.Unix(int64(v.number), 0).UTC().Format(layout)) })
}

// functions has the operators and functions that can be evaluated. A key lists the names that mean the same.
var functions = byName(map[string]function{
	"and": logic(value.isFalse, false),
	"or":  logic(value.isTrue, true),
	"not": strict(1, 1, func(a []value) value { return truthOf(!a[0].isTrue()) }),
	"is": {2, 2, func(a []value) value {
		return truthOf(a[0] == a[1] || a[0] != null && a[1] != null && compare(a[0], a[1]) == 0)
	}},
	"=": comparing(0), "<>": comparing(-1, 1), "<": comparing(-1), "<=": comparing(-1, 0), ">": comparing(1), ">=": comparing(0, 1),
	"+": arithmetic('+'), "-": arithmetic('-'), "*": arithmetic('*'), "/": arithmetic('/'), "% mod": arithmetic('%'),

	"like":  matching(likeRegexp),
	"ilike": matching(func(pattern string) string { return "(?i)" + likeRegexp(pattern) }),
	"glob":  matching(globRegexp),
	"~":     matching(func(pattern string) string { return pattern }),
	"~*":    matching(func(pattern string) string { return "(?i)" + pattern }),

	"iif": {3, 3, func(a []value) value {
		if a[0].isTrue() {
			return a[1]
		}
		return a[2]
	}},
	"coalesce ifnull": {1, many, func(a []value) value { return cmp.Or(a...) }},
	"nullif": {2, 2, func(a []value) value {
		if a[0] != null && a[1] != null && compare(a[0], a[1]) == 0 {
			return null
		}
		return a[0]
	}},
	"num_nulls":    {1, many, func(a []value) value { return integerOf(countNulls(a)) }},
	"num_nonnulls": {1, many, func(a []value) value { return integerOf(len(a) - countNulls(a)) }},
	"min least":    strict(2, many, func(a []value) value { return slices.MinFunc(a, compare) }),
	"max greatest": strict(2, many, func(a []value) value { return slices.MaxFunc(a, compare) }),
	"array":        {0, many, func([]value) value { return null }},
	"typeof": {1, 1, func(a []value) value {
		return textOf([]string{"null", "integer", "real", "text"}[min(a[0].kind, text)])
	}},

	"abs": ofNumber(math.Abs), "floor": ofNumber(math.Floor), "ceil ceiling": ofNumber(math.Ceil), "trunc": ofNumber(math.Trunc),
	"real": strict(1, 1, func(a []value) value { return calculate('+', a[0], value{kind: real}) }),
	"round": strict(1, 2, func(a []value) value {
		unit := math.Pow(10, append(a, integerOf(0))[1].number)
		return value{kind: real, number: math.Round(calculate('*', a[0], value{kind: real, number: unit}).number) / unit}
	}),

	"||":                                  strict(2, 2, func(a []value) value { return textOf(a[0].String() + a[1].String()) }),
	"length char_length character_length": ofText(func(s string) value { return integerOf(utf8.RuneCountInString(s)) }),
	"octet_length":                        ofText(func(s string) value { return integerOf(len(s)) }),
	"lower":                               ofText(func(s string) value { return textOf(strings.ToLower(s)) }),
	"upper":                               ofText(func(s string) value { return textOf(strings.ToUpper(s)) }),
	"json_valid":                          ofText(func(s string) value { return truthOf(json.Valid([]byte(s))) }),
	"trim btrim":                          trimming(strings.Trim),
	"ltrim":                               trimming(strings.TrimLeft),
	"rtrim":                               trimming(strings.TrimRight),
	"replace":                             strict(3, 3, func(a []value) value { return textOf(strings.ReplaceAll(a[0].String(), a[1].String(), a[2].String())) }),
	"substr substring": strict(2, 3, func(a []value) value {
		return substring(a[0].String(), int(a[1].number), int(append(a, integerOf(math.MaxInt32))[2].number))
	}),
	"instr strpos": strict(2, 2, func(a []value) value {
		before, _, found := strings.Cut(a[0].String(), a[1].String())
		if !found {
			return integerOf(0)
		}
		return integerOf(utf8.RuneCountInString(before) + 1)
	}),

	"now":       {0, 0, func([]value) value { return value{kind: moment, number: float64(time.Now().Unix())} }},
	"date":      formatting(time.DateOnly),
	"datetime":  formatting(time.DateTime),
	"julianday": ofMoment(func(v value) value { return value{kind: real, number: v.number/day + 2440587.5} }),
})

func byName(lists map[string]function) map[string]function {
	all := map[string]function{}
	for names, f := range lists {
		for name := range strings.FieldsSeq(names) {
			all[name] = f
		}
	}
	return all
}
