// Paged-api runs a script that fetches paged JSON with a token and saves a CSV
// report, with no question asked. A second script sends the same token to
// another granted server, and is rejected. Both servers are on loopback.
//
//	go run ./samples/paged-api
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

const (
	token = "sample-token"
	pages = 3
)

var (
	//go:embed orders.rb
	ordersScript string
	//go:embed leak.rb
	leakScript string
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func serveOrders(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+token {
		http.Error(w, "who are you?", http.StatusUnauthorized)
		return
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	next := "null"
	if page < pages {
		next = strconv.Itoa(page + 1)
	}
	fmt.Fprintf(w, `{"orders": [{"id": %d, "total": 12.5}, {"id": %d, "total": 40}], "next_page": %s}`, 2*page-1, 2*page, next)
}

// policyFor is the standard policy with its grants. The token is bound to the shop, so
// scripts can send it there and nowhere else.
func policyFor(shop, stranger, dir string) (*ifc.Policy, error) {
	return ifc.Standard().WithGrants(ifc.Grants{
		Secrets: []string{"SHOP_TOKEN=" + shop}, Net: []string{stranger}, Write: []string{dir},
	})
}

func run(out io.Writer) error {
	shop := httptest.NewServer(http.HandlerFunc(serveOrders))
	defer shop.Close()
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		fmt.Fprintln(out, "the stranger got a request")
	}))
	defer stranger.Close()

	dir, err := os.MkdirTemp("", "paged-api")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	policy, err := policyFor(shop.Listener.Addr().String(), stranger.Listener.Addr().String(), dir)
	if err != nil {
		return err
	}
	handler := effects.OS(effects.Options{Stdout: out, Stderr: out, Dir: dir, Env: map[string]string{"SHOP_TOKEN": token}})
	defer handler.Close()
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Effects: handler, Args: []string{shop.URL, stranger.URL},
		Decide: func(_ context.Context, request ifc.Request) ifc.Decision {
			fmt.Fprintln(out, "asked about", request.Call)
			return ifc.Decision{}
		},
	})
	if err != nil {
		return err
	}
	defer in.Close()

	if _, err := in.Eval(context.Background(), "orders.rb", ordersScript); err != nil {
		return err
	}
	report, err := os.ReadFile(filepath.Join(dir, "orders.csv"))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s", report)

	result, err := in.Eval(context.Background(), "leak.rb", leakScript)
	if result == nil || result.Status != adjutant.StatusRejected {
		return errors.Join(errors.New("leak.rb was not rejected"), err)
	}
	last := result.Decisions[slices.IndexFunc(result.Decisions, func(d ifc.Record) bool { return d.Outcome != ifc.Allowed })]
	fmt.Fprintf(out, "leak.rb: %s %s by the rule %s\n", last.Call, last.Outcome, last.Rule)
	return nil
}
