// Command host-run embeds the interpreter with two tools, a policy and a prompt.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

func ask(_ context.Context, r ifc.Request) ifc.Decision {
	fmt.Print(r.Text(nil), "Allow it? [y/n] ")
	var answer string
	if _, err := fmt.Scanln(&answer); err == nil && answer == "y" {
		return ifc.Decision{Answer: ifc.Once}
	}
	return ifc.Decision{}
}

func main() {
	in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: ask})
	if err != nil {
		log.Fatal(err)
	}
	changes := risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No, Severity: risk.Warning}
	shop := vm.Module{Name: "shop", Functions: []vm.Function{
		vm.Tool("stock", "What is on the shelves.", risk.Profile{}, func() map[string]int { return map[string]int{"tea": 2, "cocoa": 40} }),
		vm.Tool("order(item, count:)", "Buys more.", changes, func(item string, count int) string { return fmt.Sprint(count, " ", item) }),
	}}
	if err := errors.Join(in.Register(shop), in.Load("shop")); err != nil {
		log.Fatal(err)
	}
	result, err := in.Eval(context.Background(), "turn.rb", `stock.filter_map { |item, left| order(item, count: 10) if left < 5 }`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("ordered", result.Value)
}
