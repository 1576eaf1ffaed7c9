package personal

import (
	"regexp"
	"slices"
	"strings"
)

// A header is the words of a column's name, less those at its end that only say "number".
type header []string

var (
	headerWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Lo}\p{M}\p{Lm}]+`)
	// wordAfterCapitals finds Address in IPAddress.
	wordAfterCapitals = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
)

func headerWords(name string) []string {
	words := headerWord.FindAllString(wordAfterCapitals.ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func readHeader(name string) (h header) {
	for _, word := range headerWords(name) {
		word = strings.TrimSuffix(strings.TrimSuffix(word, "number"), "nummer")
		if !slices.Contains([]string{"", "no", "nr", "num", "line"}, word) {
			h = append(h, word)
		}
	}
	return h
}

// endsIn takes a list of words. It matches home_phone and FirstName, but not phone_bill.
func (h header) endsIn(words string) bool {
	for word := range strings.FieldsSeq(words) {
		for n := 1; n <= min(len(h), 3); n++ {
			if strings.Join(h[len(h)-n:], "") == word {
				return true
			}
		}
	}
	return false
}

// has takes a list of words, and matches one anywhere in the name.
func (h header) has(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(h, word) })
}

// A Subject is what a column's name says that its values stand for.
type Subject int

// The subjects. An event, such as an order, belongs to one person, who may have many.
const (
	Unknown Subject = iota
	People
	Events
	Things
)

// subjects has common words for each subject, in English and some other widely used languages.
var subjects = wordsOf(map[Subject]string{
	People: `person people individual customer cust client buyer shopper guest member subscriber user account holder cardholder
		patient mrn participant respondent subject subj donor resident tenant student pupil employee emp staff worker applicant candidate
		contact owner author manager agent rep recipient sender payee payer driver passenger rider player athlete visitor
		doctor physician surgeon nurse teacher assignee reviewer seller salesperson cashier household family by
		surname nick login handle
		kunde kunden mitarbeiter benutzer nutzer patienten personen teilnehmer empfänger schüler mitglied utilisateur salarié personne élève eleve étudiant
		cliente usuario paciente empleado alumno aluno estudiante persona utente paziente funcionário klant gebruiker klient klienta pacjent kund asiakas
		клиент клиента пациент пациента сотрудник пользователь фио имя 姓名 氏名 名前 客户 顧客 用户 患者 员工 学生 이름 고객`,
	Events: `order invoice receipt transaction txn payment booking reservation ticket visit encounter admission session claim basket cart`,
	Things: `country nation nationality continent region state province county district borough canton prefecture municipality
		city town village suburb neighborhood neighbourhood area zone territory airport port origin dest destination location place site plot market
		company firm employer business vendor supplier manufacturer maker make brand carrier airline bank agency organization organisation
		store shop outlet branch office warehouse plant factory school college university hospital clinic ward department dept division team club
		sensor station machine server series channel network ticker symbol currency language
		product item article sku model version variety breed species genus drug medication treatment diagnosis icd disease procedure test
		gene protein analyte assay compound ingredient crop well error exception
		occupation job profession industry sector education religion ethnicity race genre course topic campaign tournament match game stadium
		category type kind class group grade level status stage color colour size style material method reason unit month weekday quarter period
		land stadt ort wohnort gemeinde bundesland kreis firma filiale abteilung produkt artikel ware marke kategorie beruf
		pays ville commune département entreprise magasin produit marque catégorie
		país pais ciudad municipio provincia empresa tienda producto marca categoría categoria cidade produto paese città citta comune prodotto
		stad plaats woonplaats gemeente kraj miasto miejscowość kommun kaupunki şehir ülke
		страна город регион область компания товар категория 国家 城市 省份 都市 都道府県 公司 会社 产品 商品 국가 도시`,
})

func wordsOf(lists map[Subject]string) map[string]Subject {
	words := map[string]Subject{}
	for subject, list := range lists {
		for word := range strings.FieldsSeq(list) {
			words[word] = subject
		}
	}
	return words
}

// labelWords say how a subject is written, and not what it is.
var labelWords = strings.Fields("name names id key code number no nr num ref label desc description nummer nom nombre nome 名称 编号")

// SubjectOf reads a column's name: customer_city is of things, and store_manager of people.
// A code of nothing in particular is taken from a list of things, as diagnoses are.
func SubjectOf(name string) Subject {
	words := headerWords(name)
	if of := slices.Index(words, "of"); of > 0 {
		words = words[:of]
	}
	for _, word := range slices.Backward(words) {
		if slices.Contains(labelWords, word) {
			continue
		}
		if subject := subjectOfWord(word); subject != Unknown {
			return subject
		}
		break
	}
	if slices.Equal(words, []string{"code"}) {
		return Things
	}
	return Unknown
}

// subjectOfWord also takes compounds, such as username and Produktname.
func subjectOfWord(word string) Subject {
	if subject := subjects[word]; subject != Unknown {
		return subject
	}
	for _, label := range labelWords {
		stem, found := strings.CutSuffix(word, label)
		if found && subjects[stem] != Unknown {
			return subjects[stem]
		}
	}
	return Unknown
}

// NamesCount reports whether a column's name says that it counts or measures its subject, as n_patient and staff do.
func NamesCount(name string) bool {
	words := header(headerWords(name))
	isPlural := words.endsIn("people staff family household personen kunden mitarbeiter benutzer nutzer patienten teilnehmer")
	return isPlural || words.has("n of per total count sum mean avg by") || len(words) > 1 && words[:1].has("num no")
}

// NamesKey reports whether a column's name ends in a word for a key.
func NamesKey(name string) bool {
	words := header(headerWords(name))
	return words.endsIn("id uuid guid key") || len(words) > 1 && words[0] == "id"
}

// NamesPostcode reports whether a column's name says that it holds postcodes.
func NamesPostcode(name string) bool { return readHeader(name).endsIn(postcodeHeaders) }

// NamesBirth reports whether a column's name says that it holds the date or year of a birth.
func NamesBirth(name string) bool {
	return readHeader(name).has(`birth born dob yob birthday birthdate birthyear dateofbirth geburtsdatum geburtsjahr geboren
		naissance nacimiento nascimento nascita geboortedatum urodzenia рождения 出生日期 生年月日 생년월일`)
}

// NamesAge reports whether a column's name says that it holds ages.
func NamesAge(name string) bool {
	return readHeader(name).has("age alter âge edad idade età leeftijd wiek ålder возраст 年龄 年齢 나이")
}

// An Axis is one half of a position.
type Axis int

// The axes. The zero value is neither.
const (
	Latitude Axis = iota + 1
	Longitude
)

// AxisOf reads a column's name.
func AxisOf(name string) Axis {
	switch h := readHeader(name); {
	case h.has("lat latitude latitud latitudine breitengrad широта 纬度 緯度"):
		return Latitude
	case h.has("lon lng long longitude longitud longitudine längengrad долгота 经度 経度"):
		return Longitude
	}
	return 0
}
