package postgres

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/impugen/impugen/internal/seeded"
)

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://me:secret@db.example:5432/shop?sslmode=require": "postgres://me@db.example:5432/shop",
		"postgres://db.example:5432/shop?password=secret":           "postgres://db.example:5432/shop",
		"postgres://[::1]:5432/shop":                                "postgres://[::1]:5432/shop",
		"postgres://me:secret":                                      "postgres://me",
		"postgres:/me:secret@db.example":                            "postgres:/me@db.example",
		"host=db.example password=secret":                           "host=db.example",
	} {
		if got := Redact(url); got != want {
			t.Errorf("%s became %s, want %s", url, got, want)
		}
	}
}

// Nothing here connects: errors in connecting name only the user, host and database that parse gives.
func TestNoPieceOfAPasswordIsShown(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"SECRET", "777", "@", "/", "?", "#", ":", "%", "%zz", " ", "=", "[", "\n", "password="})
	forms := rapid.SampledFrom([]string{"postgres://me:%s@db.example/shop", "postgres://me:%s@db.example:bad/shop", "postgres://db.example/shop?password=%s"})
	seeded.Check(t, 3000, func(t *rapid.T) {
		url := fmt.Sprintf(forms.Draw(t, "form"), strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(t, "password"), ""))
		config, err := parse(url)
		shown := fmt.Sprint(Redact(url), err)
		if err == nil {
			shown += fmt.Sprint(config.User, config.Host, config.Port, config.Database)
		}
		if strings.Contains(shown, "SECRET") || strings.Contains(shown, "777") {
			t.Fatalf("%q shows as %q", url, shown)
		}
	})
}
