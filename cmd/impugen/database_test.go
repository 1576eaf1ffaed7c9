package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDatabaseScripts runs testdata/database. Each script starts with the folder shop.
func TestDatabaseScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/database",
		Setup: func(env *testscript.Env) error { return os.CopyFS(filepath.Join(env.WorkDir, "shop"), shopFolder()) },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "notemp": wantNoTemporaryFile},
	})
}

// shopFolder has 3 products, 60 customers with 6 gaps in age, and 120 orders.
func shopFolder() fstest.MapFS {
	r := rand.New(rand.NewPCG(1, 2))
	customers, orders := []byte("customer_id,email,age\n"), []byte("order_id,customer_id,product_id,amount\n")
	order := 500
	for id := 1; id <= 60; id++ {
		age := fmt.Sprint(20 + r.IntN(50))
		if id%10 == 3 {
			age = ""
		}
		customers = fmt.Appendf(customers, "%d,real%d@post.test,%s\n", id, id, age)
		for range id % 5 {
			order++
			orders = fmt.Appendf(orders, "%d,%d,%d,%.2f\n", order, id, 1+r.IntN(3), 10+90*r.Float64())
		}
	}
	return fstest.MapFS{
		"customers.csv": {Data: customers},
		"orders.csv":    {Data: orders},
		"products.csv":  {Data: []byte("product_id,title\n1,table\n2,chair\n3,lamp\n")},
	}
}
