package link

import (
	"fmt"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/engine"
)

func TestAListThatRepeatsPeoplesNamesIsNotCopied(t *testing.T) {
	s, _ := newSource()
	surnames := strings.Fields("Okonkwo Szabo Lindqvist Haddad Nakamura Brown White")
	for i := range 5 {
		remark := "open"
		if i == 2 {
			remark = "ask " + firstNames[i] + " " + surnames[i] + " for the key"
		}
		s.add("wards", "id name lead", i, fmt.Sprint("Ward ", i), surnames[i])
		s.add("clinics", "id name remarks", i, fmt.Sprint("Clinic ", i), remark)
		s.add("colours", "id name", i, strings.Fields("Brown White Red Blue Pink")[i])
	}
	for i := range 84 {
		s.add("patients", "id first_name last_name ward_id clinic_id colour_id", i, firstNames[i%12], surnames[i%7], i%5, i/2%5, i/3%5)
	}
	m := must(Inspect(t.Context(), s, options(1, engine.ColumnOptions{})))
	for _, own := range m.Tables {
		if (own.Action == Copy) != (own.Name == "colours") {
			t.Errorf("%s: %s", own.Name, own.Action)
		}
	}
	if notes := fmt.Sprint(m.Notes); !strings.Contains(notes, "clinics.remarks, wards.lead") {
		t.Errorf("the notes do not say why: %s", notes)
	}
}

func TestRowsThatJoinPeopleAreNotPeople(t *testing.T) {
	s, _ := newSource()
	for i := range 8 {
		s.add("doctors", "id grade", i, i%3)
		s.add("wards", "id beds", i, 10+i)
	}
	for i := range 40 {
		s.add("patients", "id doctor_id ward_id", i, i%8, i/5)
		for k := range 3 {
			s.add("patient_doctor", "id patient_id doctor_id", 3*i+k, i, (i+k)%8)
			s.add("ward_members", "ward_id patient_id", (i+k)%8, i)
		}
	}
	m := must(Inspect(t.Context(), s, options(1, engine.ColumnOptions{})))
	for _, name := range []string{"patient_doctor", "ward_members"} {
		own := m.table(name)
		if own.People || m.end(own, own.Person).Name != "patients" {
			t.Errorf("the rows of %s do not count as their patients'", name)
		}
	}
	if links := fmt.Sprint(describeLinks(m)); strings.Count(links, "doctors") != 2 {
		t.Errorf("doctor_id is not the key of doctors: %s", links)
	}
	if !m.table("patients").People {
		t.Error("patients are not people")
	}
}
