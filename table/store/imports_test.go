package store

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestOnlyTheStoreLinksDatabaseDrivers(t *testing.T) {
	driver := regexp.MustCompile(`(?m)^.*(pgx|sqlite|arrow-go).*$`)
	for path, links := range map[string]bool{".": true, "../../evaluate": false} { // evaluate imports the root and table
		packages, err := exec.Command("go", "list", "-deps", path).Output()
		check(t, err)
		if driver.Match(packages) != links {
			t.Errorf("%s links %q", path, driver.Find(packages))
		}
	}
}
